from otter.test_files import test_case

OK_FORMAT = False

name = "scaling"
points = 4

@test_case(points=None, hidden=False)
def test_scaling_example(env):
    import numpy as np
    import hints
    from gradekit import call, close
    raw = np.array([[2.0, 10.0], [8.0, 70.0], [6.0, 30.0], [12.0, 0.0]])
    train, test = call(env, 'prepare_features', raw, np.array([0, 2]), np.array([1, 3])).parts('X_train', 'X_test')
    train.require(train.numbers().ndim == 2 and len(train.numbers()) == 2, '2 × 3', hints.ROWS)
    for matrix in (train, test):
        values = matrix.numbers()
        matrix.require(values.shape == (2, 3) and close(values[:, 0], [1, 1]), '[[1, …, …], [1, …, …]]', hints.ONES)
    unit = np.array([1, 0.70711, 0.70711]) if close(train.numbers()[1, 1], 0.70711, 0.001) else 1
    mistakes = {hints.LEAK: lambda got: close(got[:, 1] / got[0, 1], [1, 0.2], 0.001), hints.VARIANCE: [[1, -0.5, -0.1], [1, 0.5, 0.1]], hints.ONE_MEAN: lambda got: close(got[:, 1:].sum(), 0, 0.001) and (not close(got[:, 1].sum(), 0, 0.001))}
    train.expect(unit * np.array([[1, -1, -1], [1, 1, 1]]), hints.STANDARDISE, mistakes, tolerance=0.001)
    refitted = {hints.REFITTED: unit * np.array([[1, -1, 1], [1, 1, -1]])}
    test.expect(unit * np.array([[1, 2, 5], [1, 4, -2]]), hints.TEST_TRANSFORM, refitted, tolerance=0.001)

