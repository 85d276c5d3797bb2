from otter.test_files import test_case

OK_FORMAT = False

name = "training"
points = 5

@test_case(points=None, hidden=False)
def test_training_example(env):
    import gradekit
    gradekit.enter('training', env)
    import numpy as np
    import hints
    from gradekit import Hint, call, close, depends_on
    X, y = (np.array([[1.0, 2.0], [1.0, -1.0], [1.0, 0.5]]), np.array([1, 0, 0]))
    curve = [0.6931, 0.6006, 0.5343, 0.4846, 0.4459, 0.4146, 0.3887, 0.3668, 0.3479, 0.3314]

    @depends_on('sigmoid', 'cross_entropy_loss', 'compute_gradient')
    def check():
        theta, losses = call('train_logistic_regression', X, y, lr=0.5, n_iterations=10).parts('theta', 'losses')
        theta.expect_shape((2,), hints.DESCENT)
        first = (theta.numbers(), np.size(losses.value))
        again, more = call('train_logistic_regression', X, y, lr=0.5, n_iterations=10).parts('theta', 'losses')
        is_repeatable = np.allclose(again.numbers(), first[0], equal_nan=True) and np.size(more.value) == first[1]
        again.require(is_repeatable, Hint('le résultat du premier appel', 'the result of the first call'), hints.REMEMBERS)
        mistakes = {hints.NO_UPDATE: [0, 0], hints.ASCENT: [0.61533, -3.74247], hints.LR_IGNORED: [-0.16888, 0.35264], hints.ITERATIONS_IGNORED: lambda _: first[1] == 100, hints.STOPS_EARLY: lambda _: 0 < first[1] < 10}
        theta.expect([-0.77644, 1.08076], hints.DESCENT, mistakes, tolerance=0.0001)
        losses.expect(curve, hints.LOSSES, {hints.LOSS_AFTER: lambda got: close(got[:-1], curve[1:], 0.001)}, tolerance=0.001)

