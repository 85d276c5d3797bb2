from otter.test_files import test_case

OK_FORMAT = False

name = "sklearn"
points = 2

@test_case(points=None, hidden=False)
def test_sklearn_example(env):
    import numpy as np
    import hints
    from gradekit import call
    X = np.array([[1.0, 0.0]] * 3 + [[1.0, 1.0]] * 3)
    answer = call(env, 'fit_sklearn', X, np.array([0, 0, 1, 0, 1, 1]), if_it_raises=hints.DROP_ONES)
    answer.require(hasattr(answer.value, 'coef_') and hasattr(answer.value, 'predict_proba'), '.coef_', hints.FITTED)
    weights = answer.part(answer.value.coef_, 'coef_')
    weights.require(weights.numbers().shape == (1, 1), '1 × 1', hints.DROP_ONES)
    weights.expect([[1.386]], hints.OPTIMUM, {hints.PENALISED: lambda got: 0 < got[0, 0] < 1.3 and answer.value.fit_intercept}, 0.01)

