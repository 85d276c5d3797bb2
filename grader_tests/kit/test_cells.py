"""The one reader of cells, against IPython's own."""

import ast

import pytest
from IPython.core.inputtransformer2 import TransformerManager

from autograder.kit.cells import parse
from autograder.kit.returns import lacks_a_return, returns_a_value
from autograder.kit.statements import bindings


@pytest.mark.parametrize(
    "magic",
    [
        "%matplotlib inline",
        "!pip install numpy",
        "!pip install numpy \\\n    pandas",
        "?sorted",
        "??np.sort",
        "np.*sort*?",
        "files = !ls",
        "folder = %pwd",
        "first, second = !ls",
        "if True:\n    !ls",
    ],
)
def test_a_magic_hides_nothing_of_its_cell(magic):
    source = f"a = 1\n{magic}\nb = (a\n  % 2)\nc = (a\n  != b)"
    body = parse(source)
    assert bindings(body).keys() == bindings(ast.parse(TransformerManager().transform_cell(source)).body).keys()
    assert body[-1].end_lineno == source.count("\n") + 1


@pytest.mark.parametrize(
    ("first_line", "names"),
    [("%%time", ["x"]), ("%%capture out", ["x"]), ("%%writefile a.py", []), ("%%bash", []), ("%%timeit", [])],
)
def test_a_cell_magic_binds_names_only_if_it_runs_in_the_notebook(first_line, names):
    assert list(bindings(parse(f"{first_line}\nx=1"))) == names


@pytest.mark.parametrize(
    ("body", "returns", "lacks"),
    [
        ("return x", True, False),
        ("yield x", True, False),
        ("return None", False, True),
        ("return print(x)", False, True),
        ("def inner(): return x", False, True),
        ("if x: return\n    raise ValueError", False, False),
    ],
)
def test_what_a_function_gives_back(body, returns, lacks):
    [function] = parse(f"def f(x):\n    {body}")
    assert (returns_a_value(function), lacks_a_return(function)) == (returns, lacks)
