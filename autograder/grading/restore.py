"""Puts back the read-only cells of an assignment that came from nbgrader, and turns its test cells into checks."""

from dataclasses import replace

from autograder.model.manifest import Manifest
from autograder.model.work import Work
from autograder.otter import outline, source


def restore_cells(manifest: Manifest | None, work: Work) -> Work:
    """Every cell keeps its number. Of two copies of a cell the later one counts, as under nbgrader."""
    if not manifest or not manifest.restored_cells or work.is_script:
        return work
    cells = list(work.cells)
    by_id = {cell.id: at for at, cell in enumerate(cells)}
    by_text: dict[str, list[int]] = {}
    known = {restored.id for restored in manifest.restored_cells}
    for at, cell in enumerate(cells):
        if cell.id not in known:
            by_text.setdefault(outline.digest(cell.source), []).append(at)
    checked = {name for cell in cells for name in (*cell.checks, *source.checked_questions(cell.source))}
    for restored in manifest.restored_cells:
        # Some editors drop the metadata by which nbgrader knows a cell.
        copies = by_text.get(restored.digest) if restored.digest != outline.digest("") else None
        place = by_id[restored.id] if restored.id in by_id else copies.pop(0) if copies else None
        if place is not None and restored.check not in checked:
            checks = [restored.check] if restored.check else cells[place].checks
            cells[place] = replace(
                cells[place], kind="code", source=restored.source, id=restored.id, ignored=False, checks=checks
            )
    return replace(work, cells=cells)


def is_meant_to_raise(manifest: Manifest | None, work: Work, number: int) -> bool:
    """Whether this cell is one that raises in the solution too, and is as the handout had it."""
    cells = work.cells[number - 1 : number]
    return bool(manifest and cells and outline.digest(cells[0].source) in manifest.raising_cells)
