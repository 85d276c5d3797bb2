from otter.test_files import test_case

OK_FORMAT = False

name = "sigmoid"
points = 3

@test_case(points=None, hidden=False)
def test_sigmoid_example(env):
    import gradekit
    gradekit.enter('sigmoid', env)
    import numpy as np
    import hints
    from gradekit import call, close
    right = np.array([[0.5, 0.880797078], [0.182425524, 0.622459331]])
    mistakes = {hints.PARENTHESES: 1 / right, hints.FLIPPED: 1 - right, hints.ROUNDED: lambda got: close(got, right, 0.005), hints.NEGATIVES: lambda got: close(got[right >= 0.5], right[right >= 0.5])}
    answer = call('sigmoid', np.array([[0.0, 2.0], [-1.5, 0.5]]), if_it_raises={hints.ARRAYS: hints.NEEDS_ONE_NUMBER})
    answer.expect_shape((2, 2), hints.SAME_SHAPE)
    answer.expect(right, hints.SIGMOID, mistakes)
    call('sigmoid', 2.0, if_it_raises={hints.SCALARS: ''}).expect(right[0, 1], hints.SIGMOID)
    answer = call('sigmoid', np.array([-1000.0, 1000.0]), if_it_raises={hints.LARGE: 'Overflow'})
    answer.expect([0, 1], hints.SIGMOID, {hints.LARGE: lambda got: got.shape == (2,)})

