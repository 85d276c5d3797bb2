"""Describes the handout to the kit that travels with it."""

import ast
import keyword
import re
from collections.abc import Mapping

from autograder.authoring.build.master import Master, MasterQuestion
from autograder.authoring.build.questions import is_hidden
from autograder.authoring.build.shipping.code import (
    MasterStatement,
    first_language,
    notebook_statements,
    test_nodes,
    words_of,
)
from autograder.common.errors import InputError
from autograder.grading.reading.tests import plotted
from autograder.kit.handout import Handout, Question
from autograder.kit.returns import returns_a_value
from autograder.kit.rules import KEYWORDS, first_breach
from autograder.kit.statements import statements


def describe_handout(master: Master, modules: Mapping[str, str]) -> Handout:
    """`modules` has the source of each Python file that is handed out and is not the student's to complete."""
    code = list(notebook_statements(master, first_language(master)))
    tested = [question for question in master.questions if master.block(question, "tests")]
    answers = {question.name: _answers(master, question, code) for question in tested}
    taken = {name for names in answers.values() for name in names}
    provided: dict[str, int] = {}
    for each in code:
        for name in () if each.question else each.binds:
            if name not in taken:
                provided.setdefault(name, each.cell)
    handout = Handout(provided_names=list(provided), provided_modules=sorted(modules))
    for question in tested:
        handout.questions[question.name] = Question(
            answers[question.name],
            _returning(master, question, answers[question.name], code),
            _rules(question, code),
            any(map(is_hidden, master.block(question, "tests"))),
            sum(at < question.end for at in provided.values()),
        )
    if any(question.forbid for question in tested):
        editions = (notebook_statements(master, language) for language in master.languages or [""])
        given = [each for edition in editions for each in edition if not each.question]
        handout.provided_digests = sorted({each.digest for each in [*given, *statements(modules.values())]})
    return handout


def check_rules(master: Master, handout: Handout) -> None:
    for question in master.questions:
        with master.checking(master.cells[question.begin]):
            if question.forbid and question.name not in handout.questions:
                raise InputError("`forbid` needs tests, since a breach fails them: add some, or remove it")
            for rule in question.forbid:
                if not re.fullmatch(r"[^\W\d]\w*(\.\w+)*", _bare(rule)) or (
                    keyword.iskeyword(rule) and rule not in KEYWORDS
                ):
                    raise InputError(
                        f"`{rule}` cannot be forbidden: name a function, a method, a module, "
                        f"or one of {', '.join(KEYWORDS)}"
                    )
            if question.forbid:
                _check_solution(master, question, handout)


def _check_solution(master: Master, question: MasterQuestion, handout: Handout) -> None:
    before = (each for each in notebook_statements(master, first_language(master)) if each.cell < question.end)
    cells: dict[int, str] = {}
    for each in before:
        cells[each.cell] = cells.get(each.cell, "") + ast.unparse(each.node) + "\n"
    if not handout.questions[question.name].answers:
        raise InputError(
            "`forbid` looks at the names that the solution defines, and it has none: give the answer a name"
        )
    if breach := first_breach(handout, question.name, list(cells.values()), lambda _: None):
        raise InputError(f"it forbids {breach.rule}, but its solution uses that in `{breach.code}`: change one of them")


def _answers(master: Master, question: MasterQuestion, code: list[MasterStatement]) -> list[str]:
    own = [each for each in code if each.question is question and not isinstance(each.node, ast.Import)]
    modules = {name for each in code if isinstance(each.node, ast.Import) for name in each.binds}
    names = list(dict.fromkeys(name for each in own for name in [*each.binds, *sorted(each.changes - modules)]))
    mentioned = words_of(test_nodes(master.block(question, "tests")))
    return [name for name in names if name in mentioned] or names


def _returning(master: Master, question: MasterQuestion, answers: list[str], code: list[MasterStatement]) -> list[str]:
    functions = (
        name for each in code if each.question is question and returns_a_value(each.node) for name in each.binds
    )
    drawing = plotted(test_nodes(master.block(question, "tests")))
    return [name for name in functions if name in answers and name not in drawing]


def _rules(question: MasterQuestion, code: list[MasterStatement]) -> list[str]:
    """With the master's own aliases spelt out: `np.sort` is `numpy.sort`, whatever a student calls NumPy."""
    imported = {name: path for each in code if each.is_import for name, path in each.binds.items()}
    rules = []
    for rule in map(_bare, question.forbid):
        head, dot, rest = rule.partition(".")
        path = str(imported.get(head, head))
        if path.rpartition(".")[2] != head:
            rule = path + dot + rest
        # A method's owner cannot be told from source, so `list.sort` is every `sort` method.
        rules.append(
            rule.rpartition(".")[2] if re.search(r"\b(?:list|dict|set|str|DataFrame|Series|ndarray)\.", rule) else rule
        )
    return rules


def _bare(rule: str) -> str:
    """`.sort()` means `sort`."""
    return rule.removeprefix(".").removesuffix("()")
