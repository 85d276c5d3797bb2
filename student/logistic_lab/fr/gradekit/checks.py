"""`grader.check` in a student's Jupyter: Otter runs the tests, and we say in a few lines why one failed."""

import contextlib
import html
import io
import os
import re
import sys
from typing import Any

from . import calling, failures, history, words
from .context import Namespace, current, handout, jupyter_shell, language
from .handout import Question
from .mistake import Mistake, own_line
from .words import say

_NO_ANSWER = ("unanswered", "undefined", "near name")
_passed_at: dict[str, int] = {}  # how many cells had run when each question last passed


class Report:
    """It also has the attributes of Otter's own result, such as `passed_all`."""

    def __init__(self, question: str, result: Any, mistake: Mistake | None, messages: list[str]) -> None:
        self.question, self.mistake, self._result, self._messages = question, mistake, result, messages
        spoken = language()
        if mistake:
            self._heading = "❌ " + say(words.FAILED.fill(question=question, problem=mistake.problem), spoken)
            self._lines = mistake.lines(spoken)
            return
        self._heading, self._lines = "✅ " + say(words.PASSED.fill(question=question), spoken), []
        if current.form_only:
            self._heading += " " + say(words.FORM_ONLY.fill(names=", ".join(dict.fromkeys(current.form_only))), spoken)
        elif _entry(question).has_hidden_tests:
            self._heading += " " + say(words.MORE_HIDDEN, spoken)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._result, name)

    def __repr__(self) -> str:
        return "\n".join([self._heading, *self._lines, *self._messages])

    def _repr_html_(self) -> str:
        facts = html.escape("\n".join(self._lines))
        parts = [f"<p><strong>{html.escape(self._heading)}</strong></p>"]
        parts += [f'<pre style="white-space: pre-wrap">{facts}</pre>'] if facts else []
        return "".join(parts + [f"<p>{message}</p>" for message in self._messages])  # the author's, as Otter shows them


class Reports(list[Report]):
    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self))

    def _repr_html_(self) -> str:
        return "".join(report._repr_html_() for report in self)


def use_plain_checks(handout_language: str) -> None:
    """For the handout's first cell, before it makes its grader."""
    import otter
    from otter.check.notebook import Notebook
    from otter.check.utils import list_available_tests

    class PlainNotebook(Notebook):
        def check(self, question: str, global_env: Namespace | None = None) -> Report:
            env = sys._getframe(1).f_globals if global_env is None else global_env
            current.env = env
            if question not in (names := self._questions()) and not self._tests_url_prefix:
                problem = words.NO_SUCH_QUESTION.fill(names=", ".join(names)) if names else words.NO_TESTS
                return Report(str(question), None, Mistake("undefined", problem, {}), [])
            if pyplot := sys.modules.get("matplotlib.pyplot"):
                pyplot.close(pyplot.figure())  # a backend that started inside a doctest would show nothing
            return _check(super().check, question, env)

        def check_all(self) -> Reports:
            env, order = sys._getframe(1).f_globals, list(handout().questions)
            names = self._questions()
            return Reports(self.check(name, env) for name in sorted(names, key=[*order, *names].index))

        def _questions(self) -> list[str]:
            has_tests = os.path.isdir(self._tests_dir) or self._nbmeta_config.tests
            return list_available_tests(self._tests_dir, self._nbmeta_config) if has_tests else []

    current.language = handout_language
    vars(otter)["Notebook"] = PlainNotebook
    if shell := jupyter_shell():
        history.follow(shell)


def _entry(question: str) -> Question:
    return handout().questions.get(question, Question())


def _check(run_tests: Any, question: str, env: Namespace) -> Report:
    try:
        result, mistake, messages = _run(run_tests, question, env)
        if mistake and (root := _root_cause(run_tests, question, env, mistake)):
            mistake, messages = root, []
    except (KeyboardInterrupt, SystemExit) as stop:
        problem = words.INTERRUPTED if isinstance(stop, KeyboardInterrupt) else words.EXITED
        result, mistake, messages = None, Mistake("stopped", problem, {words.YOUR_LINE: own_line(stop)}), []
    return Report(question, result, mistake, messages)


def _run(run_tests: Any, question: str, env: Namespace) -> tuple[Any, Mistake | None, list[str]]:
    """Otter's result, the first failure, and the author's messages that go with it."""
    current.form_only.clear()
    with failures.catching() as caught:
        result = run_tests(question, env)
    current.env = env
    _passed_at.pop(question, None)
    for at, case in enumerate(result.test_case_results):
        if not case.passed:
            mistake = caught.get(at) or Mistake("wrong value", words.TEST_FAILED, {})
            # The author wrote it for a wrong result, and it would mislead about any other cause.
            advice = case.test_case.failure_message if mistake.cause.startswith("wrong") else None
            return result, mistake, [f"{say(words.ADVICE, language())} {advice}"] if advice else []
    # A doctest cannot tell print from return, but the grader does.
    is_doctest = any(isinstance(case.body, str) for case in result.test_cases)
    for mistake in filter(None, map(history.missing_return, _entry(question).returning if is_doctest else ())):
        if mistake.cause == "prints":
            return result, mistake, []
    _passed_at[question] = history.count()
    return result, None, [case.success_message for case in result.test_cases if case.success_message]


def _root_cause(run_tests: Any, question: str, env: Namespace, mistake: Mistake) -> Mistake | None:
    """What lies behind a failure, if that is something other than the failure itself."""
    if mistake.cause == "forbidden":
        return None
    entry, unknown = _entry(question), history.unknown_name(mistake.error)
    text = " ".join([say(mistake.problem, "en"), *mistake.lines("en")])
    concerned = [name for name in entry.answers if re.search(rf"\b{name}\b", text)] or entry.answers
    failed = next(filter(None, (history.failed_definition(name, entry) for name in concerned)), None)
    if failed and failed.cause == "syntax error":
        return failed
    if not failed:
        if mistake.cause in _NO_ANSWER:
            return None
        for name in concerned:
            if name not in env or env[name] is ... or calling.is_stub(env[name]) or history.is_left_blank(name):
                return calling.unanswered(name, is_defined=name in env)
    return (
        _failing_earlier_question(run_tests, question, env, concerned)
        or failed
        or history.failed_definition(unknown, entry)
        or next(filter(None, (history.missing_return(name) for name in concerned if name in entry.returning)), None)
    )


def _failing_earlier_question(run_tests: Any, question: str, env: Namespace, names: list[str]) -> Mistake | None:
    """The first one whose answer these names use, and whose public tests fail now."""
    questions = handout().questions
    earlier = list(questions)[: list(questions).index(question)] if question in questions else []
    used = history.names_used_by(names) - set(_entry(question).answers)
    owners = {name: each for each in earlier for name in questions[each].answers if name in used}
    for name, owner in sorted(owners.items(), key=lambda pair: earlier.index(pair[1])):
        # A variable that passed may since have been changed on purpose, which its tests would take for a mistake.
        if owner in _passed_at and not (callable(env.get(name)) and history.defined_since(_passed_at[owner], name)):
            continue
        with contextlib.suppress(FileNotFoundError, ValueError), contextlib.redirect_stdout(io.StringIO()):
            mistake = _run(run_tests, owner, env)[1]
            if mistake and mistake.cause != "forbidden":
                return Mistake("earlier question", words.EARLIER_QUESTION.fill(name=name, question=owner), {})
    return None
