from otter.test_files import test_case

OK_FORMAT = False

name = "pipeline"
points = 4

@test_case(points=None, hidden=False)
def test_pipeline_example(env):
    import numpy as np
    import hints
    from gradekit import call, depends_on
    from sklearn.pipeline import Pipeline
    X, y = (np.column_stack([np.arange(20.0), np.arange(20.0) ** 2]), np.arange(20) // 10)

    @depends_on(env, 'split_data')
    def check():
        model, X_test, _ = call(env, 'train_pipeline', X, y).parts('model', 'X_test', 'y_test')
        is_pipeline = isinstance(model.value, Pipeline) and len(model.value) == 2
        model.require(is_pipeline and hasattr(model.value[0], 'mean_') and hasattr(model.value[1], 'coef_'), 'Pipeline', hints.PIPELINE)
        X_test.require(X_test.numbers().shape == (4, 2) and np.isin(X_test.numbers(), X).all(), '4 × 2', hints.HELD_OUT)
        training_mean = (X.sum(axis=0) - X_test.numbers().sum(axis=0)) / 16
        model.part(model.value[0].mean_, 'mean_').expect(training_mean, hints.LEAK)

