from otter.test_files import test_case

OK_FORMAT = False

name = "pipeline"
points = 4

@test_case(points=None, hidden=False)
def test_pipeline_example(env):
    import gradekit
    gradekit.enter('pipeline', env)
    import numpy as np
    import hints
    from gradekit import call, close, depends_on
    from sklearn.pipeline import Pipeline
    X, y = (np.column_stack([np.arange(20.0), np.arange(20.0) ** 2]), np.arange(20) // 10)

    @depends_on('split_data')
    def check():
        model, X_test, y_test = call('train_pipeline', X, y).parts('model', 'X_test', 'y_test')
        model.expect_type(Pipeline, hints.PIPELINE)
        is_fitted = len(model.value) == 2 and hasattr(model.value[0], 'mean_') and hasattr(model.value[1], 'coef_')
        model.require(is_fitted, 'Pipeline(StandardScaler, LogisticRegression)', hints.PIPELINE)
        X_test.expect([[6, 36], [3, 9], [12, 144], [16, 256]], hints.HELD_OUT)
        y_test.expect([0, 0, 1, 1], hints.HELD_OUT)
        leak = {hints.LEAK: lambda got: close(got, X.mean(axis=0)) or close(got, X_test.numbers().mean(axis=0))}
        model.item(0).attribute('mean_').expect([9.5625, 126.5625], hints.TRAINING_ONLY, leak)

