from otter.test_files import test_case

OK_FORMAT = False

name = "by_hand"
points = 5

@test_case(points=None, hidden=False)
def test_binarise_example(env):
    import gradekit
    gradekit.enter('by_hand', env)
    import numpy as np
    import hints
    from gradekit import call
    answer = call('binarise', np.array([7, 2, 7, 5]), np.array([2, 5, 7]))
    answer.expect([[0, 0, 1], [1, 0, 0], [0, 0, 1], [0, 1, 0]], hints.BINARISE)

@test_case(points=None, hidden=False)
def test_fit_each_example(env):
    import gradekit
    gradekit.enter('by_hand', env)
    import numpy as np
    import hints
    from gradekit import call
    from sklearn.linear_model import LogisticRegression
    X = np.array([[0.0, 4.0], [4.0, 0.0], [-4.0, -4.0], [5.0, 1.0]])
    models = call('fit_each', X, np.array([[1, 0, 0], [0, 1, 0], [0, 0, 1], [0, 1, 0]]))
    models.require(isinstance(models.value, (list, tuple)) and len(models.value) == 3, '[…] × 3', hints.ONE_EACH)
    for k in range(3):
        models.item(k).expect_type(LogisticRegression, fitted=True)
    models.require(len({tuple(np.ravel(model.coef_)) for model in models.value}) == 3, '[…] × 3', hints.ONE_EACH)
    for k in range(3):
        models.item(k).method('predict', X[:3]).expect(np.arange(3) == k, hints.FIT)

@test_case(points=None, hidden=False)
def test_highest_example(env):
    import gradekit
    gradekit.enter('by_hand', env)
    import numpy as np
    import hints
    from gradekit import call
    from sklearn.linear_model import LogisticRegression
    models = [LogisticRegression() for _ in range(3)]
    for model, weight, intercept in zip(models, (-1.0, 0.0, 1.0), (-2.0, -1.0, -2.0)):
        model.coef_, model.intercept_, model.classes_ = (np.array([[weight]]), np.array([intercept]), np.array([0, 1]))
    answer = call('predict_highest', models, np.array([[5.0], [0.0], [-1.5], [1.5]]), np.array([2, 5, 7]))
    answer.expect([7, 5, 2, 7], hints.HIGHEST, {hints.POSITIONS: [2, 1, 0, 2]})

