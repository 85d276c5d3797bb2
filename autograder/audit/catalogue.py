"""An assignment's catalogue of right and wrong answers, and the submissions that it stands for."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

import msgspec
import yaml

from autograder.audit.mutants import mutants
from autograder.build.builder import Proven
from autograder.build.prove import as_work
from autograder.errors import InputError
from autograder.records import Work
from autograder.text import decode

FILE_NAME = "answers.yaml"


class Answer(msgspec.Struct, forbid_unknown_fields=True):
    code: str | None = None  # replaces the question's solution cells
    edit: list[str] = []  # or changes them: old, new, old, new...
    says: str = ""  # words of the English hint that a wrong answer must get


class Section(msgspec.Struct, forbid_unknown_fields=True):
    right: dict[str, Answer] = {}
    wrong: dict[str, Answer] = {}
    equivalent: dict[str, str] = {}  # a mutant as the audit prints it, and why it is as good as the solution


@dataclass(frozen=True)
class Trial:
    question: str
    kind: Literal["right", "wrong", "mutant", "equivalent"]
    name: str
    says: str = ""
    work: Work = field(kw_only=True, compare=False, repr=False)


def read_catalogue(master: Path) -> dict[str, Section]:
    path = master.with_name(FILE_NAME)
    if not path.is_file():
        return {}
    try:
        return msgspec.convert(
            yaml.safe_load(decode(path.read_bytes(), path.name)[0]) or {}, dict[str, Section]
        )
    except (yaml.YAMLError, msgspec.ValidationError) as error:
        raise InputError(f"{path}: {' '.join(str(error).split())}") from None


def trials(proof: Proven) -> Iterator[Trial]:
    catalogue = read_catalogue(proof.master.path)
    if unknown := sorted(catalogue.keys() - proof.bundle.tests.keys()):
        raise InputError(f"{FILE_NAME}: {unknown[0]} is not an automatic question of this master")
    solution = as_work(proof.master, proof.compiled, proof.compiled.editions[0].solution)
    for question in (each for each in proof.master.questions if each.name in proof.bundle.tests):
        ids = {cell.node["id"] for cell in proof.master.block(question, "solution") if cell.is_code}
        sources = {at: cell.source for at, cell in enumerate(solution.cells) if cell.id in ids}
        section = catalogue.get(question.name, Section())
        kinds: dict[Literal["right", "wrong"], dict[str, Answer]] = {
            "right": section.right,
            "wrong": section.wrong,
        }
        for kind, answers in kinds.items():
            for name, answer in answers.items():
                work = _with_sources(solution, _answered(sources, answer, f"{question.name}: {name}"))
                yield Trial(question.name, kind, name, answer.says, work=work)
        for at, source in sources.items():
            for mutant in mutants(source):
                is_declared = mutant.change in section.equivalent
                work = _with_sources(solution, {at: mutant.source})
                yield Trial(
                    question.name, "equivalent" if is_declared else "mutant", mutant.change, work=work
                )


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
    return replace(
        work, cells=[replace(c, source=sources.get(at, c.source)) for at, c in enumerate(work.cells)]
    )
