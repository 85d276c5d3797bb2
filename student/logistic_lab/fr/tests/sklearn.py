from otter.test_files import test_case

OK_FORMAT = False

name = "sklearn"
points = 2

@test_case(points=None, hidden=False)
def test_sklearn_example(env):
    import gradekit
    gradekit.enter('sklearn', env)
    import numpy as np
    import hints
    from gradekit import call
    from sklearn.linear_model import LogisticRegression
    X = np.array([[1.0, 0.0]] * 3 + [[1.0, 1.0]] * 3)
    model = call('fit_sklearn', X, np.array([0, 0, 1, 0, 1, 1]))
    model.expect_type(LogisticRegression, fitted=True)
    weights = model.attribute('coef_')
    weights.require(weights.numbers().shape != (1, 2), '1 × 1', hints.DROP_ONES)
    is_solved = model.value.fit_intercept and model.value.n_iter_[0] < model.value.max_iter
    weights.expect([[1.386]], hints.OPTIMUM, {hints.PENALISED: lambda got: is_solved and 0.01 < got[0, 0] < 1.3}, 0.01)

