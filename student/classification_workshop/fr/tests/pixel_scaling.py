from otter.test_files import test_case

OK_FORMAT = False

name = "pixel_scaling"
points = 3

@test_case(points=None, hidden=False)
def test_pixels_example(env):
    import numpy as np
    import hints
    from gradekit import call, close
    train, test = call(env, 'scale_pixels', np.array([[0.0, 2.0], [0.0, 6.0]]), np.array([[0.0, 8.0], [0.0, 14.0]])).parts('X_train_scaled', 'X_test_scaled')
    unit = 0.70711 if close(train.numbers().max(), 0.70711, 0.001) else 1
    mistakes = {hints.CONSTANT: lambda got: not np.isfinite(got).all(), hints.LEAK: lambda got: got.max() <= 0}
    train.expect([[0, -unit], [0, unit]], hints.SCALE, mistakes, tolerance=0.001)
    test.expect([[0, 2 * unit], [0, 5 * unit]], hints.REFITTED, tolerance=0.001)

