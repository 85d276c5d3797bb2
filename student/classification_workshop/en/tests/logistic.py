from otter.test_files import test_case

OK_FORMAT = False

name = "logistic"
points = 2

@test_case(points=None, hidden=False)
def test_logistic_example(env):
    import gradekit
    gradekit.enter('logistic', env)
    import numpy as np
    import hints
    from gradekit import call
    from sklearn.linear_model import LogisticRegression
    answer = call('fit_logistic', np.array([1.0, 2.0, 3.0, 4.0]), np.array([0, 0, 1, 1]), if_it_raises=hints.IF_NOT_A_COLUMN)
    answer.expect_type(LogisticRegression, fitted=True)
    answer.attribute('coef_').expect(0.958, hints.FIT, tolerance=0.01)
    model = LogisticRegression()
    model.coef_, model.intercept_ = (np.array([[2.0]]), np.array([-5.0]))
    call('logistic_boundary', model).expect(2.5, hints.LOGISTIC_BOUNDARY, {hints.BOUNDARY_SIGN: -2.5})

