from otter.test_files import test_case

OK_FORMAT = False

name = "scaling"
points = 4

@test_case(points=None, hidden=False)
def test_scaling_example(env):
    import gradekit
    gradekit.enter('scaling', env)
    import numpy as np
    import hints
    from gradekit import call, close
    raw = np.array([[2.0, 20.0], [8.0, 70.0], [6.0, 10.0], [12.0, 0.0], [4.0, 30.0]])
    answer = call('prepare_features', raw, np.array([2, 0, 4]), np.array([3, 1]))
    train, test = answer.parts('X_train', 'X_test')
    for matrix, rows in ((train, 3), (test, 2)):
        matrix.require(matrix.numbers().shape != (rows, 2), f'{rows} × 3', hints.ONES)
        matrix.expect_shape((rows, 3), hints.ROWS)
        matrix.require(close(matrix.numbers()[:, 0], np.ones(rows)), '[[1, …, …], …]', hints.ONES)
    unit = np.array([1, 1, 1]) if close(train.numbers()[0, 1], 1, 0.001) else np.array([1, 1.22474, 1.22474])
    mistakes = {hints.LEAK: lambda got: close(got[:, 1] / got[0, 1], [1, 11, 6], 0.001), hints.VARIANCE: lambda got: any((close(got[0, 1:], [5 * k, -k], 0.001) for k in (0.1, 0.15))), hints.ONE_MEAN: lambda got: close(got[:, 1:].sum(), 0, 0.001) and (not close(got[:, 1].sum(), 0, 0.001))}
    train.expect(unit * [[1, 1, -1], [1, -1, 0], [1, 0, 1]], hints.STANDARDISE, mistakes, tolerance=0.001)
    refitted = {hints.REFITTED: lambda got: any((close(got[:, 1:], [[k, -k], [-k, k]], 0.001) for k in (1, 0.70711)))}
    test.expect(unit * [[1, 4, -2], [1, 2, 5]], hints.TEST_TRANSFORM, refitted, tolerance=0.001)
    answer.expect_arguments_unchanged(hints.COPY)

