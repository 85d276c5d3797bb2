from otter.test_files import test_case

OK_FORMAT = False

name = "split"
points = 2

@test_case(points=None, hidden=False)
def test_split_example(env):
    import gradekit
    gradekit.enter('split', env)
    import numpy as np
    import hints
    from gradekit import Hint, call, close
    X, y = (np.arange(200).reshape(100, 2), np.repeat([0, 1, 2, 3], [40, 30, 20, 10]))
    first, second = (call('split_data', X, y, 0.3).parts('X_train', 'X_test', 'y_train', 'y_test') for _ in range(2))
    X_test, y_test = (first[1], first[3])
    sizes = [len(part.numbers()) for part in first]
    X_test.require(sizes != [30, 70, 30, 70], '30 × 2', hints.SIZES_SWAPPED)
    X_test.require(sizes[1] == 30 or sizes != [100 - sizes[1], sizes[1]] * 2, '30 × 2', hints.TEST_SIZE)
    for part, shape in zip(first, [(70, 2), (30, 2), (70,), (30,)]):
        part.expect_shape(shape, hints.SPLIT)
    counts = y_test.part(np.bincount(y_test.numbers().astype(int)), 'bincount')
    counts.require(close(counts.value, [12, 9, 6, 3]), '[12, 9, 6, 3]', hints.STRATIFY)
    X_test.require(close(X_test.numbers(), second[1].numbers()), Hint('les mêmes lignes à chaque appel', 'the same rows at each call'), hints.SEED)
    X_test.part(X_test.numbers()[:3, 0], '[:3, 0]').expect([134, 70, 146], hints.SPLIT)

