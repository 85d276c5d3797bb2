from otter.test_files import test_case

OK_FORMAT = False

name = "learning_rates"
points = 2

@test_case(points=None, hidden=False)
def test_rates_example(env):
    import gradekit
    gradekit.enter('learning_rates', env)
    import numpy as np
    import hints
    from gradekit import call, close, depends_on
    X, y = (np.array([[1.0, 2.0], [1.0, -1.0], [1.0, 0.5]]), np.array([1, 0, 0]))

    @depends_on('sigmoid', 'cross_entropy_loss', 'compute_gradient', 'train_logistic_regression')
    def check():
        answer = call('compare_learning_rates', X, y, [0.1, 1.0], 10)
        answer.require(isinstance(answer.value, dict) and set(answer.value) == {0.1, 1.0}, '{0.1: […], 1.0: […]}', hints.CURVES)
        slow, fast = (answer.part(answer.value[rate], str(rate)) for rate in (0.1, 1.0))
        fast.require(fast.numbers(hints.CURVES).size != 100, '[…] × 10', hints.ITERATIONS_IGNORED)
        fast.expect_shape((10,), hints.CURVES)
        fast.part(fast.numbers()[-1], '[-1]').expect(0.2359, hints.CURVES, {hints.SAME_CURVES: lambda _: close(fast.numbers(), slow.numbers())}, 0.001)

