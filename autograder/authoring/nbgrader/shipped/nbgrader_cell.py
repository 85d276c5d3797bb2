"""Runs a test cell by nbgrader's rules. It is handed out with the notebook, so it imports nothing of the grader's.

The cell runs among the notebook's own variables. It fails if it raises or writes to stderr, and a number
on its last line is its score.
"""

import ast
import contextlib
import io
import types
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

Namespace = dict[str, Any]
_CODE = (types.ModuleType, types.FunctionType, types.BuiltinFunctionType, types.MethodType, type)


class WarningInTest(AssertionError):
    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.only_warned = True  # by which the grader can give the points all the same


@dataclass
class _Run:
    error: Exception | None = None
    failed_line: str = ""  # of the cell itself
    credit: float | None = None


_last_runs: dict[str, _Run] = {}
_not_yet_read: set[str] = set()
_tests_own: Namespace = {}


def run(env: Namespace, name: str, code: str, points: float | None = None) -> None:
    """With `points`, anything less than those fails. Without, `require_share` gives the credit."""
    done = _last_runs[name] = _execute(env, name, code)
    _not_yet_read.add(name)
    if done.error:
        raise done.error
    if points is not None and done.credit is not None and done.credit < points:
        raise AssertionError(f"the cell ends with {done.credit:g}, which nbgrader reads as its score out of {points:g}")


def run_visible(env: Namespace, name: str, code: str) -> None:
    """If the whole cell has just run, its visible part is not run again: it may change what it tests."""
    if name in _not_yet_read:
        _not_yet_read.remove(name)
        done = _last_runs[name]
        error = done.error if done.failed_line in map(str.strip, filter(None, code.split("\n"))) else None
    else:
        error = _execute(env, name, code).error
    if error:
        raise error


def require_share(name: str, shares: list[int], index: int) -> None:
    """Passes if this share, in hundredths of a point, is one of those that add up to the cell's score."""
    done = _last_runs.get(name)
    if done is None or (done.error and not isinstance(done.error, WarningInTest)):
        raise AssertionError("the test cell failed")
    left = sum(shares) if done.credit is None else round(min(100 * done.credit, sum(shares)))
    for share in shares[:index]:
        left -= share if share <= left else 0
    if left < shares[index]:
        raise AssertionError("the test cell gave partial credit")
    if done.error:
        raise done.error


def _execute(env: Namespace, name: str, code: str) -> _Run:
    label = f"<test cell {name}>"
    with _variables(env) as variables, _stderr() as (written, warned):
        try:
            body = _parse(code).body
            last = body[-1] if body and not code.rstrip().endswith(";") else None
            statements = body[:-1] if isinstance(last, ast.Expr) else body
            exec(compile(ast.Module(statements, []), label, "exec"), variables)
            value = None
            if isinstance(last, ast.Expr):
                value = eval(compile(ast.Expression(last.value), label, "eval"), variables)
        except Exception as error:
            line = _failed_line(error, label, code)
            # For the feedback page, which would otherwise show the call to this module.
            vars(error).update(called=line, got=str(error) if isinstance(error, AssertionError) else "")
            if type(error) is AssertionError and not error.args:
                error.args = (line,)
            return _Run(error, line)
    if text := written.getvalue():
        return _Run(AssertionError(f"this was written to stderr, which fails the test: {text.strip()[:300]}"))
    # Only the notebook's own process knows which warnings it has silenced.
    is_warned = warned and not isinstance(variables, _InTheJudge)
    return _Run(WarningInTest(f"a warning fails the test: {warned[0]}") if is_warned else None, "", _as_credit(value))


def _parse(code: str) -> ast.Module:
    try:
        return ast.parse(code)
    except SyntaxError:  # it may hold magics
        from IPython.core.inputtransformer2 import TransformerManager

        blank_lines = code[: len(code) - len(code.lstrip())].count("\n")
        return ast.parse("\n" * blank_lines + TransformerManager().transform_cell(code))


def _failed_line(error: Exception, label: str, code: str) -> str:
    frame, number = error.__traceback__, 0
    while frame:
        number = frame.tb_lineno if frame.tb_frame.f_code.co_filename == label else number
        frame = frame.tb_next
    return "".join(code.split("\n")[number - 1 : number]).strip()


def _as_credit(value: object) -> float | None:
    """nbgrader reads the value as Jupyter shows it, so np.float64(1.0) is no score."""
    with contextlib.suppress(Exception):
        return credit if (credit := float(repr(value))) >= 0 else None
    return None


@contextlib.contextmanager
def _stderr() -> Iterator[tuple[io.StringIO, list[str]]]:
    written, warned, show = io.StringIO(), [], warnings.showwarning

    def note(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        warned.append(f"{category.__name__}: {message}")

    warnings.showwarning = note
    try:
        with contextlib.redirect_stderr(written):
            yield written, warned
    finally:
        warnings.showwarning = show


@contextlib.contextmanager
def _variables(env: Namespace) -> Iterator[Namespace]:
    if not hasattr(env, "student_module"):
        env.get("__warningregistry__", {}).clear()  # IPython shows each warning anew in each cell
        yield env
        return
    variables = _InTheJudge(env)
    try:
        yield variables
    finally:
        variables.hand_over()


class _InTheJudge(Namespace):
    """A sealed cell's values reach the notebook only once it has run, so an answer cannot read what is expected."""

    def __init__(self, env: Namespace) -> None:
        super().__init__(__name__="__main__")
        self._env, self._deleted = env, set[str]()

    def __missing__(self, name: str) -> Any:
        return _tests_own[name] if name in _tests_own else self._env[name]

    def __setitem__(self, name: str, value: Any) -> None:
        if name in self._deleted:  # as in `kept = helper; del helper; ...; helper = kept`
            self._env[name] = value
        else:
            super().__setitem__(name, value)

    def __delitem__(self, name: str) -> None:
        if self.pop(name, self) is self and _tests_own.pop(name, self) is self:
            self._env[name]  # raises if there is nothing to delete
            del self._env[name]
            self._deleted.add(name)

    def __iter__(self) -> Iterator[str]:
        return iter(dict.fromkeys([*super().keys(), *_tests_own, *self._env]))

    def __contains__(self, name: object) -> bool:
        return any(name == known for known in self)

    def keys(self) -> Any:  # for dir()
        return list(iter(self))

    def get(self, name: str, default: Any = None) -> Any:
        with contextlib.suppress(KeyError):
            return self[name]
        return default

    def hand_over(self) -> None:
        """Functions and modules cannot cross, and stay here for the later test cells."""
        for name, value in list(self.items()):
            if name.startswith("__"):
                continue
            if type(value) in _CODE:
                _tests_own[name] = value
                continue
            _tests_own.pop(name, None)
            try:
                self._env[name] = value
            except Exception:
                _tests_own[name] = value
        self.clear()  # its functions now find each variable as the notebook has it
