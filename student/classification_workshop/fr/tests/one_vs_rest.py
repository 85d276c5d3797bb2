from otter.test_files import test_case

OK_FORMAT = False

name = "one_vs_rest"
points = 2

@test_case(points=None, hidden=False)
def test_one_vs_rest_example(env):
    import gradekit
    gradekit.enter('one_vs_rest', env)
    import numpy as np
    import hints
    from gradekit import call
    from sklearn.linear_model import LogisticRegression
    from sklearn.multiclass import OneVsRestClassifier
    X = np.array([[0.0, 4.0], [4.0, 0.0], [-4.0, -4.0]])
    answer = call('fit_one_vs_rest', X, np.array([0, 1, 2]))
    answer.expect_type(OneVsRestClassifier, fitted=True)
    classifier = answer.attribute('estimator')
    classifier.expect_type(LogisticRegression)
    classifier.require(classifier.value.max_iter >= 1000, 'max_iter=1000', hints.ITERATIONS)
    answer.attribute('classes_').expect([0, 1, 2], hints.FIT)

