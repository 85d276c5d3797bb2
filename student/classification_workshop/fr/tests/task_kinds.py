from otter.test_files import test_case

OK_FORMAT = False

name = "task_kinds"
points = 2

@test_case(points=None, hidden=False)
def test_task_spelling(env):
    import hints
    from gradekit import variable
    for name in ('task_a', 'task_b', 'task_c', 'task_d'):
        answer = variable(env, name)
        word = ''.join(filter(str.isalpha, str(answer.value).lower()))
        answer.require(word in ('binary', 'multiclass', 'multilabel'), 'binary, multiclass, multilabel', hints.TASK_WORDS)

