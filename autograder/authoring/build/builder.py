"""The steps of a build. Nothing is written until every one of them has passed."""

import contextlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from autograder.authoring.build.compile import Compiled, compile_master
from autograder.authoring.build.describe import draft_manifest, imported_modules
from autograder.authoring.build.gradescope import may_differ, prove_with_otter_alone, report_differences, stock_trial
from autograder.authoring.build.leaks import check_for_leaks
from autograder.authoring.build.markers import check_markers
from autograder.authoring.build.master import Master
from autograder.authoring.build.output import Built as Built
from autograder.authoring.build.output import write_output
from autograder.authoring.build.package import pack, pinned_environment
from autograder.authoring.build.questions import check_questions
from autograder.authoring.build.reader import read_master
from autograder.authoring.build.shipping import reference
from autograder.common.errors import InputError
from autograder.common.text import listing
from autograder.model.limits import Limits
from autograder.otter.archive import Bundle
from autograder.runtime.environment.choose import choose_environment
from autograder.runtime.sandbox.guards import ALL_GUARDS, NO_GUARDS, missing_guard

if TYPE_CHECKING:
    from autograder.grading.grader import Grader


@dataclass
class Proven:
    master: Master
    compiled: Compiled
    bundle: Bundle
    grader: "Grader | None" = None  # still warm
    blank_scores: dict[str, float] = field(default_factory=dict)
    longest_step: float = 0


def checked_and_compiled(path: Path) -> tuple[Master, Compiled]:
    master, compiled = _compiled(path)
    master.require_no_problems()
    return master, compiled


@contextlib.contextmanager
def proven(
    path: Path, say: Callable[[str], None], cell_timeout: float | None = None, *, with_stock_otter: bool = False
) -> Iterator[Proven]:
    with contextlib.ExitStack() as stack:
        try:
            master, compiled = _compiled(path)
            with _unless_explained(master):
                result = _prove(master, compiled, say, cell_timeout, stack, with_stock_otter=with_stock_otter)
            master.require_no_problems()
        except InputError as error:
            raise InputError(f"{path}: {error}") from None
        yield result


def build_master(
    path: Path,
    student_folder: Path,
    staff_folder: Path,
    say: Callable[[str], None],
    cell_timeout: float | None = None,
) -> Built:
    with proven(path, say, cell_timeout, with_stock_otter=True) as proof:
        notes = _notes(proof)
    return write_output(proof.master, proof.compiled, proof.bundle, student_folder, staff_folder, notes)


def _compiled(path: Path) -> tuple[Master, Compiled]:
    """It goes on past a problem for as long as it can, to find the others."""
    master = read_master(Path(os.path.abspath(path)))
    check_markers(master)
    check_questions(master)
    with _unless_explained(master):
        compiled = compile_master(master)
        for edition in compiled.editions:
            check_for_leaks(master, edition)
    return master, compiled


@contextlib.contextmanager
def _unless_explained(master: Master) -> Iterator[None]:
    """A step that cannot go on at all most likely failed because of the problems found before it."""
    try:
        yield
    except Exception:
        master.require_no_problems()
        raise


def _prove(
    master: Master,
    compiled: Compiled,
    say: Callable[[str], None],
    cell_timeout: float | None,
    stack: contextlib.ExitStack,
    *,
    with_stock_otter: bool,
) -> Proven:
    draft = draft_manifest(master, compiled)
    if not draft.questions:
        master.notes.append("There is nothing to grade: no question has tests, or `manual: true` and points.")
    environment = choose_environment(pack(compiled.members, draft), None, say, is_draft=True)
    compiled.members["environment.yml"] = pinned_environment(compiled.members, imported_modules(compiled), environment)
    if not hasattr(os, "fork"):
        reason = "the judge cannot be tried on Windows; build under WSL2 to seal it"
        draft.questions = [replace(entry, why_unsealed=reason) for entry in draft.questions]
        prove_with_otter_alone(master, compiled, environment)
        return Proven(master, compiled, pack(compiled.members, draft))
    from autograder.authoring.build.prove import Proof
    from autograder.grading.grader import Grader

    trial = None
    if with_stock_otter and not master.problems and may_differ(compiled, draft):
        trial = stack.enter_context(stock_trial(master, compiled, compiled.members, environment))
    # The solution is the instructor's own: it is confined only to prove that it works that way.
    guards = NO_GUARDS if missing_guard() else ALL_GUARDS
    grader = Grader(pack(compiled.members, draft), environment, draft.libraries, guards, as_otter=True)
    grader.diagnoses = False
    stack.enter_context(grader)
    seconds = cell_timeout or Limits().cell_seconds
    proof = Proof(master, compiled, draft, grader, Limits(seconds, 10 * seconds, 16 * 2**30))
    proof.check_solution()
    master.require_no_problems()
    bundle = proof.finished_bundle()
    if trial:
        report_differences(master, trial, proof.failed_cases)
    if draft.questions and not sum(question.points for question in grader.questions):
        master.notes.append("Its maximum is 0 points.")
    return Proven(master, compiled, bundle, grader, proof.blank_scores, proof.longest_step)


def _notes(proof: Proven) -> list[str]:
    automatic = [entry for entry in proof.bundle.entries if entry.manual_points is None]
    sealed = sum(entry.sealed for entry in automatic)
    notes = [f"{sealed} of {len(automatic)} automatic questions are sealed."] if automatic else []
    notes += [f"Not sealed: {entry.name}: {entry.why_unsealed}." for entry in automatic if not entry.sealed]
    if exposed := sorted(proof.compiled.support["autograder_files"].keys() & proof.bundle.student_files.keys()):
        notes.append(f"A submission can read {listing(exposed)}, which the notebook or an unsealed test needs.")
        if reference.FILE_NAME in exposed:
            notes.append(f"{reference.FILE_NAME} holds solutions, those of sealed questions too.")
    if earned := [f"{name} ({points:g})" for name, points in proof.blank_scores.items() if points]:
        notes.append(f"The untouched handout earns points: {listing(earned, 20)}.")
    marked = {entry.name for entry in proof.bundle.entries if entry.manual_points}
    if unmarked := [q.name for q in proof.master.questions if q.config.get("manual") and q.name not in marked]:
        notes.append(
            f"Not on the marking page, which takes manual questions with points and no tests: {listing(unmarked, 20)}."
        )
    if proof.master.config.get("solutions_pdf") or proof.master.config.get("template_pdf"):
        notes.append("No PDF was made: use `otter assign` for solutions_pdf and template_pdf.")
    return [*notes, *proof.master.all_notes()]
