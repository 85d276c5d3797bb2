from otter.test_files import test_case

OK_FORMAT = False

name = "line"
points = 2

@test_case(points=None, hidden=False)
def test_line_example(env):
    import gradekit
    gradekit.enter('line', env)
    import numpy as np
    import hints
    from gradekit import call
    from sklearn.linear_model import LinearRegression
    line = call('fit_line', np.array([1.0, 2.0, 3.0, 4.0]), np.array([0, 0, 1, 1]), if_it_raises=hints.IF_NOT_A_COLUMN)
    line.expect_type(LinearRegression, fitted=True)
    line.attribute('coef_').expect(0.4, hints.FIT)
    line.attribute('intercept_').expect(-0.5, hints.FIT)
    model = LinearRegression()
    model.coef_, model.intercept_ = (np.array([0.4]), np.float64(-0.5))
    call('line_boundary', model).expect(2.5, hints.LINE_BOUNDARY, {hints.BOUNDARY_SIGN: -2.5, hints.LINE_AT_ZERO: 1.25})

