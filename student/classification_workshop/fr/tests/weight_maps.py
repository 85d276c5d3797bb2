from otter.test_files import test_case

OK_FORMAT = False

name = "weight_maps"
points = 3

@test_case(points=None, hidden=False)
def test_maps_example(env):
    import gradekit
    gradekit.enter('weight_maps', env)
    import numpy as np
    import hints
    from gradekit import call, variable
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    model = OneVsRestClassifier(LogisticRegression())
    model.estimators_, model.classes_ = ([LogisticRegression() for _ in range(10)], np.arange(10))
    for digit, classifier in enumerate(model.estimators_):
        classifier.coef_ = np.zeros((1, 64))
        classifier.coef_[0, 1] = -digit
    maps, limit = call('weight_maps', model).parts('maps', 'limit')
    maps.expect_shape((10, 8, 8), hints.MAPS)
    maps.part(maps.numbers()[9, :2, :2], '[9, :2, :2]').expect([[0, -9], [0, 0]], hints.MAPS, {hints.TRANSPOSED: [[0, 0], [-9, 0]]})
    limit.expect(9, hints.LIMIT)
    variable('parameters_per_classifier').looks_like(int)

