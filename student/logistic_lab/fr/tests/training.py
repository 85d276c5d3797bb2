from otter.test_files import test_case

OK_FORMAT = False

name = "training"
points = 5

@test_case(points=None, hidden=False)
def test_training_example(env):
    import numpy as np
    import hints
    from gradekit import call, close, depends_on
    X, y = (np.array([[1.0, 2.0], [1.0, -1.0], [1.0, 0.5]]), np.array([1, 0, 0]))

    @depends_on(env, 'sigmoid', 'cross_entropy_loss', 'compute_gradient')
    def check():
        runs = [call(env, 'train_logistic_regression', X, y, lr=0.5, n_iterations=10) for _ in range(2)]
        (theta, losses), (again, _) = (run.parts('theta', 'losses') for run in runs)
        again.require(not np.isfinite(theta.numbers()).all() or close(again.numbers(), theta.numbers()), 'theta', hints.REMEMBERS)
        mistakes = {hints.NO_UPDATE: [0, 0], hints.ASCENT: [0.61533, -3.74247], hints.LR_IGNORED: [-0.16888, 0.35264], hints.ITERATIONS_IGNORED: lambda got: losses.numbers().size > 11, hints.STOPS_EARLY: lambda got: 0 < losses.numbers().size < 10}
        theta.expect([-0.77644, 1.08076], hints.DESCENT, mistakes, tolerance=0.0001)
        losses.expect([0.6931, 0.6006, 0.5343, 0.4846, 0.4459, 0.4146, 0.3887, 0.3668, 0.3479, 0.3314], hints.LOSSES, tolerance=0.001)

