from otter.test_files import test_case

OK_FORMAT = False

name = "one_vs_rest"
points = 2

@test_case(points=None, hidden=False)
def test_one_vs_rest_example(env):
    import numpy as np
    import hints
    from gradekit import call
    from sklearn.multiclass import OneVsRestClassifier
    X = np.array([[0.0, 4.0], [4.0, 0.0], [-4.0, -4.0]])
    answer = call(env, 'fit_one_vs_rest', X, np.array([0, 1, 2]))
    answer.require(isinstance(answer.value, OneVsRestClassifier) and hasattr(answer.value, 'estimators_'), 'OneVsRestClassifier', hints.MODEL_KIND)
    answer.part(answer.value.estimator.max_iter, 'max_iter').expect(1000, hints.ITERATIONS)

