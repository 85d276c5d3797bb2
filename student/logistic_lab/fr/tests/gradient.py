from otter.test_files import test_case

OK_FORMAT = False

name = "gradient"
points = 4

@test_case(points=None, hidden=False)
def test_gradient_example(env):
    import gradekit
    gradekit.enter('gradient', env)
    import numpy as np
    import hints
    from gradekit import call, depends_on
    X, y = (np.array([[1.0, 2.0], [1.0, -1.0], [1.0, 0.5]]), np.array([1, 0, 0]))
    slope = np.array([0.16667, -0.73424])
    mistakes = {hints.ONE_PER_WEIGHT: lambda got: got.shape != (2,), hints.NO_MEAN: 3 * slope, hints.WRONG_N: 1.5 * slope, hints.NEGATED: -slope, hints.NO_SIGMOID: [-0.33333, -2.16667], hints.NO_LABELS: [0.5, -0.06757]}

    @depends_on('sigmoid')
    def check():
        call('compute_gradient', X, y, np.array([0.5, -1.0])).expect(slope, hints.GRADIENT, mistakes, tolerance=0.0001)

