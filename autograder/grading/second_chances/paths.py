"""Points a path from the student's own machine at the file that the assignment ships."""

import ast
import functools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator

from autograder.grading.reading.draft import Draft, Span, rewrite
from autograder.grading.reading.flow import Flow
from autograder.grading.reading.steps import Step, span_of
from autograder.grading.second_chances.repair import Repair, Repaired
from autograder.kit.errors import missing_modules
from autograder.otter.archive import Bundle

_FILE_TROUBLE = re.compile(r"FileNotFoundError|PermissionError|URLError|No such file|files\.upload\(")
_WINDOWS_PATH = re.compile(r"""(?<!\w)[rR]?(["'])([A-Za-z]:\\[^"'\n]{1,300})\1""")
_JOINS = ("join", "joinpath", "Path", "PurePath", "expanduser", "abspath", "str")
_WRITES = re.compile(r"print|to_\w+|save\w*|write\w*|dump|remove|unlink|urlretrieve")
_UNKNOWN = "?"  # a piece of a path that is not plain text
_MOST_PARTS = 20

Variables = dict[str, list[str]]  # that hold a path, or a piece of one


class ShippedFiles:
    def __init__(self, paths: Collection[str]) -> None:
        names = Counter(map(_file_name, paths))
        self._by_name = {name: path for path in paths if names[name := _file_name(path)] == 1 and "." in name}

    def find(self, written: str) -> str | None:
        """The one shipped file of that name."""
        return self._by_name.get(_file_name(written))

    def may_be_lost(self, texts: Iterable[str]) -> bool:
        """Whether these messages or cells suggest that the notebook looks for its files in the wrong place."""
        text = "\n".join(texts)
        return bool(_FILE_TROUBLE.search(text)) or any(self.find(f"{name}.py") for name in missing_modules(text))


@functools.lru_cache(maxsize=2)
def shipped_files(bundle: Bundle) -> ShippedFiles:
    return ShippedFiles(bundle.student_files)


def windows_paths(draft: Draft, shipped: ShippedFiles) -> Repaired:
    """By their text, since Python reads a backslash as an escape, or refuses the cell."""
    edits, repairs = [], []
    for at, cell in enumerate(draft):
        for number, line in enumerate(cell.lines if ":\\" in cell.code else (), 1):
            found = _WINDOWS_PATH.search(line)
            if (
                found
                and (path := shipped.find(found[2]))
                and not re.search(rf"\b(?:{_WRITES.pattern})\($", line[: found.start()])
            ):
                edits.append((Span(at, number, number), line.replace(found[0], repr(path))))
                repairs.append(Repair.of("path", cell, number, (), path))
    return rewrite(draft, edits), repairs


def other_paths(flow: Flow, shipped: ShippedFiles) -> Repaired:
    """Also leaves out each change of folder, after which the shipped path would not hold."""
    edits, repairs = [], []
    variables: Variables = {}
    for step in flow.steps:
        node = step.code.node
        if step.is_own and _changes_folder(step):
            edits.append((step.span, "pass" if step.span.columns else ""))
            repairs.append(Repair.of("changed folder", step.cell, step.span.first, "*"))
        elif isinstance(node, ast.Assign) and (parts := _parts(node.value, variables))[-1:] != [_UNKNOWN]:
            variables |= dict.fromkeys(step.code.binds, parts[-_MOST_PARTS:])  # it is corrected where it is used
        elif not step.cell.is_given:
            for used, path in _wrong_paths(node, variables, shipped):
                edits.append((span_of(used, step.span.cell, step.cell), repr(path)))
                repairs.append(Repair.of("path", step.cell, used.lineno, (), path))
    return rewrite(flow.draft, edits), repairs


def _changes_folder(step: Step) -> bool:
    node = step.code.node
    is_call = isinstance(node, ast.Expr) and isinstance(node.value, ast.Call) and _called(node.value) == "chdir"
    return is_call or step.text.lstrip().startswith("%cd")


def _file_name(path: str) -> str:
    """Without a URL's query, or the number that a browser gives to a second download."""
    return re.sub(r" ?\(\d+\)(?=\.\w+$)", "", re.split(r"[/\\]", path.partition("?")[0])[-1]).casefold()


def _wrong_paths(root: ast.AST, variables: Variables, shipped: ShippedFiles) -> Iterator[tuple[ast.expr, str]]:
    """The outermost expressions that end in a shipped file's name but lead elsewhere, unless they are written to."""
    pending = [root]
    while pending:
        node = pending.pop()
        parts = _parts(node, variables) if isinstance(node, ast.expr) else []
        if isinstance(node, ast.expr) and parts and (path := shipped.find(parts[-1])):
            if [piece for part in parts for piece in part.split("/") if piece not in ("", ".")] != path.split("/"):
                yield node, path
        elif not isinstance(node, ast.JoinedStr) and not _writes(node):
            pending += ast.iter_child_nodes(node)


def _parts(node: ast.expr, variables: Variables, depth: int = 0) -> list[str]:
    """The pieces from which a path is put together."""
    match node:
        case ast.Constant(value=str(text)):
            return [text]
        case ast.Name(id=name, ctx=ast.Load()) | ast.FormattedValue(value=ast.Name(id=name)):
            return variables.get(name, [_UNKNOWN])
        case ast.BinOp(op=ast.Add() | ast.Div(), left=left, right=right):
            pieces = [left, right]
        case ast.JoinedStr(values=values):
            pieces = values
        case ast.Call() if _called(node) in ("BytesIO", "StringIO"):  # Colab's `BytesIO(uploaded["rent.csv"])`
            keys = (each.slice for each in ast.walk(node) if isinstance(each, ast.Subscript))
            return [_UNKNOWN, *(str(key.value) for key in keys if isinstance(key, ast.Constant))]
        case ast.Call(args=arguments) if _called(node) in _JOINS:
            pieces = arguments
        case _:
            return [_UNKNOWN]
    return (
        [_UNKNOWN] if depth > _MOST_PARTS else [part for each in pieces for part in _parts(each, variables, depth + 1)]
    )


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
