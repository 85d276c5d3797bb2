from otter.test_files import test_case

OK_FORMAT = False

name = "regions"
points = 2

@test_case(points=None, hidden=False)
def test_regions_example(env):
    import gradekit
    gradekit.enter('regions', env)
    import numpy as np
    import hints
    from gradekit import call
    from sklearn.linear_model import LogisticRegression
    model = LogisticRegression()
    model.coef_, model.intercept_, model.classes_ = (np.array([[1.0, 10.0]]), np.array([-12.0]), np.array([0, 1]))
    answer = call('score_grid', model, np.array([1.0, 2.0, 3.0]), np.array([0.0, 2.0]))
    answer.expect([[-11, -10, -9], [9, 10, 11]], hints.GRID, {hints.NOT_SCORES: lambda got: 0 <= got.min() < 0.01 and 0.99 < got.max() <= 1})
    call('classes_from_scores', np.array([-2.0, 0.2, 3.0])).expect([0, 1, 1], hints.SCORE_SIGN)

