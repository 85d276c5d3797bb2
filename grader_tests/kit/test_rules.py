"""`forbid:`: what counts as a breach, and what is innocent."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autograder.kit.handout import Handout, Question
from autograder.kit.rules import Breach, first_breach
from autograder.kit.statements import statements

PROVIDED = "import numpy as np\nfrom sklearn.datasets import load_iris\nX = load_iris().data\ndef show(v):\n    print(sorted(v))"
HANDOUT = Handout(
    {
        "ranks": Question(["ranked"]),
        "top": Question(["top"], forbid=["sort", "sorted", "sklearn", "while", "numpy.linalg"]),
    },
    ["np", "load_iris", "X", "show", "model"],
    provided_digests=[statement.digest for statement in statements([PROVIDED])],
)


def breach(text, **modules):
    """`---` parts the cells."""
    return first_breach(HANDOUT, "top", [PROVIDED, *text.split("\n---\n")], modules.get)


@pytest.mark.parametrize(
    ("text", "rule", "code"),
    [
        ("def top(v):\n    return sorted(v)", "sorted", "return sorted(v)"),
        ("def top(v):\n    v.sort()\n    return v", "sort", "v.sort()"),
        ("def top(v): return np.sort(v)", "sort", "np.sort"),
        ("def top(v):\n    while v: v.pop()", "while", "while v"),
        ("from numpy import sort as order\n---\ntop = lambda v: order(v)", "sort", "order(v)"),
        ("import sklearn.cluster as c\ndef top(v): return c.KMeans(3)", "sklearn", "c.KMeans"),
        ("def top(v):\n    from sklearn.cluster import KMeans as K\n    return K(3)", "sklearn", "K(3)"),
        ("from sklearn.cluster import *\ndef top(v): return KMeans(3)", "sklearn", "KMeans(3)"),
        ("from sklearn.cluster import k_means as top", "sklearn", "import k_means"),
        (
            "try:\n    import sklearn.cluster as c\nexcept ImportError:\n    pass\ntop = c.k_means",
            "sklearn",
            "c.k_means",
        ),
        ("order = sorted\n---\ndef top(v): return order(v)", "sorted", "order(v)"),
        ("sorted = sorted\ndef top(v): return sorted(v)", "sorted", "return sorted"),
        ("def top(v, order=sorted): return order(v)", "sorted", "order=sorted"),
        ("def top(v):\n    go = v.sort\n    go()", "sort", "go()"),
        ("def top(v): return list(map(sorted, v))", "sorted", "map(sorted"),
        ("def top(v): return getattr(v, 'sort')()", "sort", "getattr"),
        ("def top(v): return __import__('sklearn').cluster", "sklearn", "__import__"),
        ("la = np.linalg\ndef top(v): return la.norm(v)", "numpy.linalg", "la.norm"),
        ("def top(v): return a(v)\n---\ndef a(v): return b(v)\ndef b(v): return sorted(v)", "sorted", "def b"),
        ("def ranked(v): return sorted(v)\n---\ndef top(v): return ranked(v)", "sorted", "def ranked"),
        ("def sort(v): v.sort()\ndef top(v): sort(v)", "sort", "v.sort()"),
        ("class A:\n    def go(self, v): return sorted(v)\ndef top(v): return A().go(v)", "sorted", "def go"),
        ("from sklearn.cluster import KMeans\nclass top(KMeans): pass", "sklearn", "class top"),
        ("copy = list(X)\ncopy.sort()\n---\ntop = copy[:3]", "sort", "copy.sort()"),
        ("top = list(X)\n---\ntop.sort()", "sort", "top.sort()"),
        ("from sklearn import cluster\nmodel = cluster.KMeans().fit(X)\ntop = model.labels_", "sklearn", "model = "),
        ("%%time\n!ls\ntop = sorted(X)", "sorted", "top = "),
        ("%time top = sorted(X)", "sorted", "top = "),
        ("  top = sorted(X)", "sorted", "top = "),
        ("top = sorted(X)\nif False:\n    top = 1", "sorted", "top = sorted"),
        ("top = sorted(X)\n---\ntop = (1", "sorted", "top = sorted"),
        ("def show(v): return sorted(v)\n---\ntop = show(X)", "sorted", "def show"),
    ],
)
def test_breach_names_its_line(text, rule, code):
    found = breach(text)
    assert found.rule == rule
    assert code in found.code
    assert [PROVIDED, *text.split("\n---\n")][found.cell - 1].split("\n")[found.line - 1].strip() == found.code


@pytest.mark.parametrize(
    "text",
    [
        'def top(v):\n    """Not sorted(v), no while."""\n    return "sklearn"  # v.sort()',
        "def top(v):\n    sorted = list(v)\n    return sorted",
        "def top(v, sort=True): return f(v, sort=sort)",
        "def top(v): return [sort for sort in v]",
        "def sort(v): return v\n---\ndef top(v): return sort(v)",
        "def top(v): return sorted(v)\n---\ndef sorted(v): return v",
        "class Heap:\n    def sort(self): pass\ndef top(v): return Heap().sort()",
        "def top(options): return options.sort",
        "def top(v): return np.argsort(v)",
        "import sklearn\ndef top(v): return v",
        "def ranked(v): return sorted(v)\n---\ndef top(v): return v",
        "ranked = sorted(X)\n---\ntop = ranked[:3]",
        "def top(v): return v\nassert top([1]) == sorted([1])",
        "top = list(X)\nprint(sorted(top))",
        "def top(v): return sorted(v)\n---\ndef top(v): return v",
        "tmp = sorted(X)\n---\ntmp = list(X)\ntop = tmp",
        "tmp = list(X)\ntop = tmp[:3]\n---\ntmp = sorted(X)",
        "def top(v):\n    show(v)\n    return X",
        "X = load_iris(as_frame=False).data\n---\ntop = X[:3]",
        "def top(v): return top(v[1:]) + other(v)\ndef other(v): return top(v)",
        "a = b\nb = a\ndef top(v):\n    v = v\n    return a(v)",
        "top = " + "-" * 400 + "1",
        "",
    ],
)
def test_innocent(text):
    assert breach(text) is None


@pytest.mark.parametrize(
    "text",
    [
        "import mine\ndef top(v): return mine.best(v)",
        "from mine import best as top",
        "from mine import *\ntop = best(X)",
    ],
)
def test_the_students_modules_are_followed(text):
    module = "def unused(v):\n    v.sort()\ndef best(v):\n    return {}(v)"
    assert breach(text, mine=module.format("sorted")) == Breach("sorted", 0, 4, "return sorted(v)", "mine")
    assert breach(text, mine=module.format("list")) is None
    assert breach(text, mine="from sklearn.cluster import k_means as best").rule == "sklearn"


def test_a_name_of_jupyters_own_is_not_taken_for_a_starred_import():
    assert breach("from sklearn.metrics import *\n---\ndef top(v):\n    display(v)") is None
    assert breach("from sklearn.metrics import *\n---\ndef top(v):\n    log_loss(v)").rule == "sklearn"


def test_a_breach_costs_only_the_first_question_that_forbids_it():
    handout = Handout({name: Question([name], forbid=["sorted"]) for name in ("ranked", "top")})
    cells = ["def ranked(v): return sorted(v)", "def top(v): return ranked(v)[:3]"]
    assert first_breach(handout, "ranked", cells, {}.get).cell == 1
    assert first_breach(handout, "top", cells, {}.get) is None


def test_a_table_changed_by_an_earlier_question_is_innocent():
    handout = Handout({"order": Question(["table"]), "rank": Question(["table"], forbid=["sorted"])})
    first = "table['a'] = sorted(table['a'])"
    assert first_breach(handout, "rank", [first, "table['b'] = table['a']"], {}.get) is None
    assert first_breach(handout, "rank", [first, "table['b'] = sorted(table['a'])"], {}.get).cell == 2


@given(
    st.lists(
        st.sampled_from(
            ["top", "a", " = ", "(", ")", ".", "\n", "\n    ", "def ", ":", "import ", "%", "lambda", "\r", "\0", ","]
        )
    )
)
def test_code_without_a_forbidden_word_is_never_accused(pieces):
    assert breach("".join(pieces)) is None
