"""An assignment's catalogue of right and wrong answers, and the submissions that it stands for."""

import copy
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import msgspec

from autograder.authoring.audit.mutants import mutants
from autograder.authoring.audit.table_mutants import neighbouring_columns
from autograder.authoring.build.compile import Compiled
from autograder.authoring.build.master import Master
from autograder.authoring.build.prove import as_work
from autograder.authoring.yaml_text import load_yaml
from autograder.common.errors import InputError
from autograder.common.text import decode
from autograder.model.work import Work

FILE_NAME = "answers.yaml"
Kind = Literal["right", "wrong", "mutant", "equivalent"]


class Answer(msgspec.Struct, forbid_unknown_fields=True):
    code: str | None = None  # replaces the question's solution cells
    edit: list[str] = []  # or changes them: old, new, old, new...
    says: str = ""  # words of the English hint that a wrong answer must get
    hidden_only: bool = False  # it is meant to pass the public tests


class Section(msgspec.Struct, forbid_unknown_fields=True):
    right: dict[str, Answer] = {}
    wrong: dict[str, Answer] = {}
    equivalent: dict[str, str] = {}  # a mutant as the audit prints it, and why it is as good as the solution

    def __post_init__(self) -> None:
        if both := self.right.keys() & self.wrong.keys():
            raise ValueError(f"`{min(both)}` names both a right and a wrong answer: rename one")


@dataclass(frozen=True)
class Trial:
    question: str
    kind: Kind
    name: str
    says: str = ""
    hidden_only: bool = False
    work: Work = field(kw_only=True, compare=False, repr=False)


def read_catalogue(master: Path) -> dict[str, Section]:
    paths = (each for each in sorted(master.parent.iterdir()) if each.name.lower() in (FILE_NAME, "answers.yml"))
    if (path := next(paths, None)) is None:
        return {}
    try:
        return msgspec.convert(load_yaml(decode(path.read_bytes(), path.name)[0]) or {}, dict[str, Section])
    except (InputError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from None


class Answers:
    """The solution, and the same notebook with some questions answered otherwise."""

    def __init__(self, master: Master, compiled: Compiled, edition: int = 0) -> None:
        self.catalogue = read_catalogue(master.path)
        self._notebook = compiled.editions[edition].solution
        self.solution = as_work(master, compiled, self._notebook)
        self._neighbours = neighbouring_columns(compiled.support["files"])
        self._sources: dict[str, dict[int, str]] = {}
        for question in master.questions:
            ids = {cell.node["id"] for cell in master.block(question, "solution") if cell.is_code}
            if master.block(question, "tests"):
                cells = enumerate(self.solution.cells)
                self._sources[question.name] = {at: cell.source for at, cell in cells if cell.id in ids}
        if unknown := sorted(self.catalogue.keys() - self._sources.keys()):
            raise InputError(f"{FILE_NAME}: {unknown[0]} is not an automatic question of this master")

    def trials(self) -> Iterator[Trial]:
        for question, sources in self._sources.items():
            section = self.catalogue.get(question, Section())
            for name, answer in (section.right | section.wrong).items():
                work = _with_sources(self.solution, self._chosen({question: name}))
                kind: Kind = "wrong" if name in section.wrong else "right"
                yield Trial(question, kind, name, answer.says, answer.hidden_only, work=work)
            for at, source in sources.items():
                for mutant in mutants(source, self._neighbours):
                    is_declared = mutant.change in section.equivalent
                    work = _with_sources(self.solution, {at: mutant.source})
                    yield Trial(question, "equivalent" if is_declared else "mutant", mutant.change, work=work)

    def notebook(self, choices: dict[str, str]) -> Any:
        """A model-written submission, with the named catalogue answer to each of these questions."""
        notebook = copy.deepcopy(self._notebook)
        for at, source in self._chosen(choices).items():
            notebook.cells[at].source = source
        return notebook

    def _chosen(self, choices: dict[str, str]) -> dict[int, str]:
        sources: dict[int, str] = {}
        for question, name in choices.items():
            answer = (self.catalogue[question].right | self.catalogue[question].wrong)[name]
            sources |= self.cells_of(question, answer, name)
        return sources

    def cells_of(self, question: str, answer: Answer, name: str) -> dict[int, str]:
        """The question's solution cells with this answer in them, by position."""
        return _answered(self._sources[question], answer, f"{question}: {name}")


def _answered(sources: dict[int, str], answer: Answer, label: str) -> dict[int, str]:
    if not sources or len(answer.edit) % 2 or (answer.code is None) == (not answer.edit):
        raise InputError(f"{FILE_NAME}: {label}: give either `code`, or `edit` as pairs of old and new text")
    if answer.code is not None:
        return dict.fromkeys(sources, "") | {min(sources): answer.code}
    for old, new in zip(answer.edit[::2], answer.edit[1::2], strict=True):
        if not any(old in source for source in sources.values()):
            raise InputError(f"{FILE_NAME}: {label}: the solution has no `{old}` to edit")
        sources = {at: source.replace(old, new) for at, source in sources.items()}
    return sources


def _with_sources(work: Work, sources: dict[int, str]) -> Work:
    return replace(work, cells=[replace(c, source=sources.get(at, c.source)) for at, c in enumerate(work.cells)])
