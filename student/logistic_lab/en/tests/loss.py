from otter.test_files import test_case

OK_FORMAT = False

name = "loss"
points = 3

@test_case(points=None, hidden=False)
def test_loss_example(env):
    import gradekit
    gradekit.enter('loss', env)
    import numpy as np
    import hints
    from gradekit import Hint, call, close
    y, p = (np.array([1, 0, 1]), np.array([0.9, 0.2, 0.4]))
    mistakes = {hints.UNSUMMED: lambda got: got.size == 3, hints.SUMMED: 1.24479, hints.UNSIGNED: -0.41493, hints.LOG_BASE: lambda got: close(got, 0.1802, 0.001) or close(got, 0.59862, 0.001), hints.ONE_SIDED: 0.34055, hints.SWAPPED: lambda _: close(call('cross_entropy_loss', p, y).numbers(), 0.41493, 0.001)}
    answer = call('cross_entropy_loss', y, p, if_it_raises={hints.ARRAYS: hints.NEEDS_ONE_NUMBER})
    answer.expect(0.41493, hints.LOSS, mistakes, tolerance=0.001)
    answer = call('cross_entropy_loss', np.array([1, 0]), np.array([0.0, 1.0]), if_it_raises={hints.UNCLIPPED: 'domain|positive input'})
    answer.require(4 <= answer.numbers().max() <= 1000, Hint('un nombre grand, mais fini', 'a large but finite number'), hints.UNCLIPPED)

