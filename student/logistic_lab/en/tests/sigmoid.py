from otter.test_files import test_case

OK_FORMAT = False

name = "sigmoid"
points = 3

@test_case(points=None, hidden=False)
def test_sigmoid_example(env):
    import numpy as np
    import hints
    from gradekit import call
    mistakes = {hints.PARENTHESES: 1.13534, hints.FLIPPED: 0.1192}
    call(env, 'sigmoid', 2.0, if_it_raises=hints.SCALARS).expect(0.8808, hints.SIGMOID, mistakes, tolerance=0.0001)
    answer = call(env, 'sigmoid', np.array([[0.0, 2.0], [-2.0, 0.0]]), if_it_raises=hints.ARRAYS)
    answer.expect([[0.5, 0.8808], [0.1192, 0.5]], hints.ARRAYS, tolerance=0.0001)
    call(env, 'sigmoid', np.array([-1000.0, 1000.0]), if_it_raises=hints.LARGE).expect([0, 1], hints.LARGE)

