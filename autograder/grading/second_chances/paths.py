"""Points a path from the student's own machine at the file that the assignment ships."""

import ast
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from autograder.grading.reading.draft import Draft, Span, leave_out, rewrite
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.steps import Step, span_of
from autograder.grading.second_chances.repair import Repair, Repaired

_FILE_TROUBLE = re.compile(r"FileNotFoundError|PermissionError|URLError|No such file|No module named")
_WINDOWS_PATH = re.compile(r"""(?<!\w)[rR]?(["'])([A-Za-z]:\\[^"'\n]{1,300})\1""")
_CHANGES_FOLDER = re.compile(r"\s*(?:%cd\b|(?:os\.)?chdir\()")
_JOINS = ("join", "joinpath", "Path", "PurePath", "expanduser", "abspath", "str")
_WRITES = re.compile(r"to_\w+|save\w*|write\w*|dump|remove|unlink|urlretrieve")


def suggests_a_lost_file(texts: Iterable[str]) -> bool:
    return any(map(_FILE_TROUBLE.search, texts))


class ShippedFiles:
    def __init__(self, paths: Collection[str]) -> None:
        names = Counter(map(_file_name, paths))
        self._by_name = {name: path for path in paths if names[name := _file_name(path)] == 1 and "." in name}

    def find(self, written: str) -> str | None:
        """The one shipped file of that name."""
        return self._by_name.get(_file_name(written))


def windows_paths(draft: Draft, shipped: ShippedFiles) -> Repaired:
    """By their text, since Python reads a backslash as an escape, or refuses the cell."""
    edits, repairs = [], []
    for at, cell in enumerate(draft):
        for number, line in enumerate(cell.lines if ":\\" in cell.code else (), 1):
            found = _WINDOWS_PATH.search(line)
            if found and (path := shipped.find(found[2])) and not _WRITES.search(line[: found.start()]):
                edits.append((Span(at, number, number), line.replace(found[0], repr(path))))
                repairs.append(Repair.of("path", cell, number, re.findall(r"\w+", cell.code), path))
    return rewrite(draft, edits), repairs


def other_paths(flow: Flow, shipped: ShippedFiles) -> Repaired:
    texts = {
        name: value.value
        for step in flow.steps
        if isinstance(value := getattr(step.code.node, "value", None), ast.Constant) and isinstance(value.value, str)
        for name in step.code.binds
    }
    edits, repairs = [], []
    for step in (step for step in flow.steps if not step.cell.is_given):
        for node, path in _paths(step.code.node, texts, shipped):
            if not _is_right(node, texts, path):
                edits.append((span_of(node, step.span.cell, step.cell), repr(path)))
                repairs.append(Repair.of("path", step.cell, node.lineno, _names_from(flow, step), path))
    moves = [step for step in flow.steps if step.is_own and _CHANGES_FOLDER.match(step.text)]
    restored = {name for step in flow.steps for name in step.code.touches}
    repairs += [Repair.of("changed folder", step.cell, step.span.first, restored) for step in moves]
    return leave_out(rewrite(flow.draft, edits), (step.span for step in moves if not step.span.columns)), repairs


def _file_name(path: str) -> str:
    """Without a URL's query, or the number that a browser gives to a second download."""
    return re.sub(r" ?\(\d+\)(?=\.\w+$)", "", re.split(r"[/\\]", path.partition("?")[0])[-1]).casefold()


def _names_from(flow: Flow, step: Step) -> set[str]:
    return {name for each in (step, *flow.rest_of_cell(step)) for name in each.code.touches}


def _paths(root: ast.AST, texts: dict[str, str], shipped: ShippedFiles) -> Iterator[tuple[ast.expr, str]]:
    """The outermost expressions that end in a shipped file's name, other than those that are written to."""
    pending = [root]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.expr) and (path := shipped.find((_parts(node, texts) or [""])[-1])):
            yield node, path
        elif not isinstance(node, ast.JoinedStr) and not _writes(node):
            pending += ast.iter_child_nodes(node)


def _parts(node: ast.expr, texts: dict[str, str]) -> list[str]:
    """The pieces from which a path is put together, with "?" for each that is not plain text."""
    match node:
        case ast.Constant(value=str(text)):
            return [text]
        case ast.Name(id=name, ctx=ast.Load()) | ast.FormattedValue(value=ast.Name(id=name)) if name in texts:
            return [texts[name]]
        case ast.BinOp(op=ast.Add() | ast.Div(), left=left, right=right):
            pieces = [left, right]
        case ast.JoinedStr(values=pieces):
            pass
        case ast.Call(args=pieces) if _called(node) in _JOINS:
            pieces = [node.func, *pieces] if _called(node) == "joinpath" else pieces
        case _:
            return ["?"]
    # Only the last piece is followed further, so that a long sum costs no deep recursion.
    return [part for each in pieces for part in (_parts(each, texts) if each is pieces[-1] or _is_leaf(each) else "?")]


def _is_leaf(node: ast.expr) -> bool:
    return not isinstance(node, ast.BinOp)


def _is_right(node: ast.expr, texts: dict[str, str], path: str) -> bool:
    """A variable is corrected where it is assigned."""
    pieces = [piece for part in _parts(node, texts) for piece in part.split("/") if piece not in ("", ".")]
    return isinstance(node, ast.Name) or pieces == path.split("/")


def _called(call: ast.Call) -> str:
    return getattr(call.func, "attr", getattr(call.func, "id", ""))


def _writes(node: ast.AST) -> bool:
    if not isinstance(node, ast.Call):
        return False
    modes = (
        getattr(each, "value", "") for each in (*node.args[1:2], *(k.value for k in node.keywords if k.arg == "mode"))
    )
    if _called(node) == "open":
        return any(re.search("[wax]", str(mode)) for mode in modes)
    # `read_csv(…).to_numpy()` writes nothing: only a call's own arguments can name what it writes to.
    return (
        bool(_WRITES.fullmatch(_called(node)))
        and bool(node.args)
        and not isinstance(getattr(node.func, "value", None), ast.Call)
    )
