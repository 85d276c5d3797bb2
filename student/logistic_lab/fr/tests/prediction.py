from otter.test_files import test_case

OK_FORMAT = False

name = "prediction"
points = 3

@test_case(points=None, hidden=False)
def test_probabilities_example(env):
    import gradekit
    gradekit.enter('prediction', env)
    import numpy as np
    import hints
    from gradekit import call, depends_on
    X, theta = (np.array([[1.0, 3.0], [1.0, 0.0], [1.0, 1.0]]), np.array([-1.0, 1.0]))

    @depends_on('sigmoid')
    def check():
        answer = call('predict_proba', X, theta)
        answer.expect([0.8808, 0.26894, 0.5], hints.PROBABILITIES, {hints.NO_SIGMOID: [2, -1, 0]}, tolerance=0.0001)

@test_case(points=None, hidden=False)
def test_classes_example(env):
    import gradekit
    gradekit.enter('prediction', env)
    import numpy as np
    import hints
    from gradekit import call, close, depends_on
    X, theta = (np.array([[1.0, 3.0], [1.0, 0.0], [1.0, 1.3], [1.0, 1.0], [1.0, 1.75]]), np.array([-1.0, 1.0]))

    @depends_on('sigmoid', 'predict_proba')
    def check():
        mistakes = {hints.TIE: [1, 0, 1, 0, 1], hints.NO_SIGMOID: [1, 0, 0, 0, 1], hints.INVERTED: lambda got: close(got.ravel()[:3], [0, 1, 0])}
        call('predict', X, theta).expect([1, 0, 1, 1, 1], hints.CLASSES, mistakes)
        call('predict', X, theta, threshold=0.7).expect([1, 0, 0, 0, 0], hints.CLASSES, {hints.THRESHOLD_IGNORED: [1, 0, 1, 1, 1]})

