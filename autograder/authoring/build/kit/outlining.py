"""Describes the assignment to the kit that travels with it."""

import ast
import keyword
import re
from collections.abc import Mapping

from autograder.authoring.build.kit.code import (
    MasterStatement,
    first_language,
    notebook_statements,
    test_nodes,
    words_of,
)
from autograder.authoring.build.master import Master, MasterQuestion, blaming
from autograder.authoring.build.questions import is_hidden
from autograder.common.errors import InputError
from autograder.kit.outline import Outline, Question
from autograder.kit.rules import KEYWORDS, first_breach
from autograder.kit.statements import in_own_scope, statements


def outline_of(master: Master, modules: Mapping[str, str]) -> Outline:
    """`modules` has the source of each Python file that is handed out and is not the student's to complete."""
    code = list(notebook_statements(master, first_language(master)))
    tested = [question for question in master.questions if master.block(question, "tests")]
    answers = {question.name: _answers(master, question, code) for question in tested}
    taken = {name for names in answers.values() for name in names}
    provided: dict[str, int] = {}
    for each in code:
        for name in () if each.question else each.code.binds:
            if name not in taken:
                provided.setdefault(name, each.code.cell)
    outline = Outline(provided_names=list(provided), provided_modules=sorted(modules))
    for question in tested:
        outline.questions[question.name] = Question(
            answers[question.name],
            [each.code.node.name for each in code if _returns(each, question, answers[question.name])],  # type: ignore[attr-defined]
            _rules(question, code),
            any(map(is_hidden, master.block(question, "tests"))),
            sum(at < question.end for at in provided.values()),
        )
    if any(question.forbid for question in tested):
        editions = (notebook_statements(master, language) for language in master.languages or [""])
        given = [each.code for edition in editions for each in edition if not each.question]
        outline.provided_digests = sorted({each.digest for each in [*given, *statements(modules.values())]})
    return outline


def check_rules(master: Master, outline: Outline) -> None:
    for question in master.questions:
        with blaming(master.cells[question.begin]):
            if question.forbid and question.name not in outline.questions:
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
                _check_solution(master, question, outline)


def _check_solution(master: Master, question: MasterQuestion, outline: Outline) -> None:
    before = (each for each in notebook_statements(master, first_language(master)) if each.code.cell < question.end)
    cells: dict[int, str] = {}
    for each in before:
        cells[each.code.cell] = cells.get(each.code.cell, "") + ast.unparse(each.code.node) + "\n"
    if not outline.questions[question.name].answers:
        raise InputError(
            "`forbid` looks at the names that the solution defines, and it has none: give the answer a name"
        )
    if breach := first_breach(outline, question.name, list(cells.values()), lambda _: None):
        raise InputError(f"it forbids {breach.rule}, but its solution uses that in `{breach.code}`: change one of them")


def _answers(master: Master, question: MasterQuestion, code: list[MasterStatement]) -> list[str]:
    own = [each.code for each in code if each.question is question and not isinstance(each.code.node, ast.Import)]
    modules = {name for each in code if isinstance(each.code.node, ast.Import) for name in each.code.binds}
    names = list(dict.fromkeys(name for each in own for name in [*each.binds, *sorted(each.changes - modules)]))
    mentioned = words_of(test_nodes(master.block(question, "tests")))
    return [name for name in names if name in mentioned] or names


def _returns(statement: MasterStatement, question: MasterQuestion, answers: list[str]) -> bool:
    node = statement.code.node
    if statement.question is not question or not isinstance(node, ast.FunctionDef) or node.name not in answers:
        return False
    return any(isinstance(each, ast.Return) and each.value for each in in_own_scope(node.body))


def _rules(question: MasterQuestion, code: list[MasterStatement]) -> list[str]:
    """With the master's own aliases spelt out: `np.sort` is `numpy.sort`, whatever a student calls NumPy."""
    imported = {
        name: path
        for each in code
        if isinstance(each.code.node, (ast.Import, ast.ImportFrom))
        for name, path in each.code.binds.items()
    }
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
