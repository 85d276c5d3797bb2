from otter.test_files import test_case

OK_FORMAT = False

name = "pixel_scaling"
points = 3

@test_case(points=None, hidden=False)
def test_pixels_example(env):
    import gradekit
    gradekit.enter('pixel_scaling', env)
    import numpy as np
    import hints
    from gradekit import call, close
    answer = call('scale_pixels', np.array([[0.0, 2.0], [0.0, 6.0]]), np.array([[0.0, 8.0], [0.0, 14.0], [0.0, 4.0]]))
    train, test = answer.parts('X_train_scaled', 'X_test_scaled')
    unit = 0.70711 if close(train.numbers().max(), 0.70711, 0.001) else 1
    mistakes = {hints.CONSTANT: lambda got: np.isnan(got[:, 0]).all(), hints.LEAK: lambda got: close(got[:, 1] / got[1, 1], [6, 1], 0.001) or close(got[:, 1] / got[1, 1], [2.5, 1], 0.001)}
    train.expect([[0, -unit], [0, unit]], hints.SCALE, mistakes, tolerance=0.001)
    refitted = {hints.REFITTED: lambda got: close(got[:, 1] / got[0, 1], [1, -8, 7], 0.001)}
    test.expect([[0, 2 * unit], [0, 5 * unit], [0, 0]], hints.TEST_TRANSFORM, refitted, tolerance=0.001)

