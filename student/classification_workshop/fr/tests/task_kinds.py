from otter.test_files import test_case

OK_FORMAT = False

name = "task_kinds"
points = 2

@test_case(points=None, hidden=False)
def test_task_spelling(env):
    import gradekit
    gradekit.enter('task_kinds', env)
    import hints
    from gradekit import variable
    for name in ('task_a', 'task_b', 'task_c', 'task_d'):
        variable(name).among('binary', 'multiclass', 'multilabel', *hints.IN_FRENCH, hint=hints.TASK_WORDS)

