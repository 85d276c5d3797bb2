from otter.test_files import test_case

OK_FORMAT = False

name = "split"
points = 2

@test_case(points=None, hidden=False)
def test_split_example(env):
    import numpy as np
    import hints
    from gradekit import call
    X, y = (np.arange(200).reshape(100, 2), np.repeat([0, 1, 2, 3], [40, 30, 20, 10]))
    first, second = (call(env, 'split_data', X, y, 0.3).parts('X_train', 'X_test', 'y_train', 'y_test') for _ in range(2))
    first[1].require(first[1].numbers().ndim == 2, '30 × 2', hints.SPLIT)
    first[1].require(len(first[1].numbers()) == 30, '30 × 2', hints.TEST_SIZE)
    first[3].part(np.bincount(first[3].numbers().astype(int).ravel()), 'bincount').expect([12, 9, 6, 3], hints.STRATIFY)
    second[1].expect(first[1].numbers(), hints.SEED)

