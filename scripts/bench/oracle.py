"""What Otter would give: a real ipykernel, run by nbclient, with Otter's own test classes.

One kernel serves many notebooks, and is emptied between them.
"""

import ast
import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path

from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbformat import NotebookNode, v4

_EMPTY = """
def empty(folder):
    import builtins, gc, os, sys
    for name, module in list(sys.modules.items()):
        if str(getattr(module, "__dict__", {}).get("__file__")).startswith(os.path.dirname(folder)):
            del sys.modules[name]
    os.chdir(folder)
    sys.path_importer_cache.clear()
    if pyplot := sys.modules.get("matplotlib.pyplot"):
        pyplot.close("all")
    shell = get_ipython()
    shell.db.clear()
    vars(builtins).pop("_", None)  # a doctest leaves it, and IPython then gives up its own
    gc.freeze()  # or the reset would go through every library's objects
    shell.reset()
    shell.user_ns.update(__spec__=None, __doc__=None)
"""
_SCORE = """
def score(path):
    from otter.nbmeta_config import NBMetadataConfig
    from otter.test_files import create_test_file
    test_file = create_test_file(path, NBMetadataConfig())
    test_file.run(globals())
    return float(test_file.score)
"""


class Oracle:
    def __init__(self, client: NotebookClient, folder: Path) -> None:
        self._client, self._folder = client, folder

    def score(self, notebook: NotebookNode, test: str) -> float:
        path = self._folder / "q.py"
        path.write_text(test)
        return float(self.value(notebook, _SCORE, f"score({str(path)!r})"))

    def score_afresh(self, notebook: NotebookNode, test: str) -> float:
        """In a kernel of its own, for libraries remember things: a doctest can draw only if something else has."""
        with start(Path(tempfile.mkdtemp(dir=self._folder))) as fresh:
            return fresh.score(notebook, test)

    def value(self, notebook: NotebookNode, statements: str, expression: str) -> str:
        """The expression's repr, after the notebook and then the statements have run."""
        self._evaluate(_EMPTY, f"empty({tempfile.mkdtemp(dir=self._folder / 'work')!r})")
        self._client.nb = notebook
        for place, cell in enumerate(notebook.cells):
            self._client.execute_cell(cell, place)
        return self._evaluate(statements, expression)

    def _evaluate(self, statements: str, expression: str) -> str:
        cell = v4.new_code_cell(f"{statements}\nprint('\\0' + repr(repr({expression})))")
        self._client.nb = v4.new_notebook(cells=[cell])
        self._client.execute_cell(cell, 0, store_history=False)
        text = "".join(output.text for output in cell.outputs if output.get("name") == "stdout")
        if "\0" not in text:
            raise RuntimeError(f"{expression} fails in the kernel: {[each.get('evalue') for each in cell.outputs]}")
        return ast.literal_eval(text.rpartition("\0")[2])


@contextlib.contextmanager
def start(folder: Path) -> Iterator[Oracle]:
    (folder / "work").mkdir(parents=True)
    manager = AsyncKernelManager(transport="ipc", ip=str(folder / "kernel"))
    client = NotebookClient(v4.new_notebook(), km=manager, allow_errors=True, timeout=120)
    variables = {**os.environ, "IPYTHONDIR": str(folder / "ipython")}
    with client.setup_kernel(cwd=str(folder), env=variables, cleanup_kc=True):
        yield Oracle(client, folder)
