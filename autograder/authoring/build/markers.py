"""Refuses the slips by which Otter would hand out a solution or drop a cell without a word."""

import ast
import contextlib
import difflib
import io
import re
import tokenize

from autograder.authoring.build.master import Master, MasterCell
from autograder.common.errors import InputError
from autograder.common.text import fold
from autograder.otter import assign

_MARKED = re.compile(r"# ?SOLUTION")
_HAS_MARKER = re.compile(r"# ?SOLUTION|^\s*# BEGIN SOLUTION", re.M)
_BLOCK_MARKER = re.compile(r"\s*#+\s*(begin|end|debut|fin)[ _]*(question|solution|prompt|test)s?\s*", re.I)
_BLANK = re.compile(r"|(?:.*=|return)?\s*\.\.\.|pass|raise NotImplementedError.*|(?:def|class) .*:")
_FILLER = frozenset(("begin", "end", "no", "prompt", "debut", "fin", "test", "tests", "case"))


def check_markers(master: Master) -> None:
    for cell in master.cells:
        with master.checking(cell):
            if cell.block == "dropped":
                _check_dropped(cell)
            elif cell.block not in ("marker", "tests"):
                _check_not_a_lost_marker(cell)
                if cell.is_code:
                    strips = cell.block == "solution" or bool(master.config.get("strip_solutions_from_all_cells"))
                    check_solution_comments(cell.lines, is_stripped=strips)
                    cell.node.source = "\n".join(with_exact_prompts(cell.lines))
    for question in master.questions:
        cells = master.block(question, "solution")
        is_unmarked = all(cell.is_code and not _HAS_MARKER.search(cell.node.source) for cell in cells)
        is_reported = any(problem.startswith(cell.label) for cell in cells for problem in master.problems)
        if is_unmarked and not is_reported and not all(_is_placeholder(cell.node.source) for cell in cells):
            master.refuse(
                cells[0],
                "nothing in the solution block is marked, so students would get all of it: end each "
                "solution line with `# SOLUTION`, or put them between `# BEGIN SOLUTION` and `# END SOLUTION`",
            )


def solution_lines(lines: list[str]) -> set[int]:
    """The positions of the lines that Otter takes out as the solution."""
    marked, inside = set(), False
    for at, line in enumerate(lines):
        if re.match(r"\s*# BEGIN SOLUTION", line):
            inside = True
        elif line.rstrip().endswith("# END SOLUTION"):
            inside = False
        elif inside or _MARKED.search(line):
            marked.add(at)
    return marked


def resembles(comment: str, marker: str, synonyms: tuple[str, ...] = ()) -> bool:
    """Whether a comment is this marker, perhaps misspelt, or one of its synonyms, and nothing more."""
    words = [re.sub("tests?$", "", word) for word in fold(comment).split() if word not in _FILLER]
    if len(words) != 1:
        return False
    # The first letter keeps "resolution" and "evolution" apart from "solution".
    return words[0] in synonyms or (
        words[0][:1] == marker[0] and bool(difflib.get_close_matches(marker, words, 1, 0.8))
    )


def comments(source: str) -> list[tuple[int, str, bool]]:
    """Each comment's line position, its text, and whether it stands alone on its line."""
    return [
        (token.start[0] - 1, token.string, token.line.lstrip().startswith("#"))
        for token in _tokens(source)
        if token.type == tokenize.COMMENT
    ]


def _tokens(source: str) -> list[tokenize.TokenInfo]:
    tokens: list[tokenize.TokenInfo] = []
    python = re.sub(r"^(\s*)[%!][^#\n]*", r"\1pass ", source, flags=re.M)
    with contextlib.suppress(tokenize.TokenError, SyntaxError):  # running the solution reports these
        for token in tokenize.generate_tokens(io.StringIO(python).readline):
            tokens.append(token)
    return tokens


def _is_placeholder(source: str) -> bool:
    """Whether a cell holds no answer: only comments, or a blank to fill in."""
    code = re.sub(r"#.*", "", source)
    return all(_BLANK.fullmatch(line.strip()) for line in code.split("\n"))


def _check_dropped(cell: MasterCell) -> None:
    first = cell.lines[0].strip()
    if assign.is_dropped(cell.node) and not re.match(r"#+\s*IGNORE\b|(?i:##\s*ignore\s*##|#\s*ignore\s*#*$)", first):
        raise InputError(
            f"Otter would delete it, because `{first}` starts like its `# IGNORE` marker: "
            "reword the comment to keep the cell, or write `# IGNORE` to drop it"
        )


def _check_not_a_lost_marker(cell: MasterCell) -> None:
    text = cell.node.source.strip()
    first, kind = text.partition("\n")[0], cell.node.cell_type
    found = _BLOCK_MARKER.fullmatch(first) or re.fullmatch(r"#+\s*assignment\s*config\s*", first, re.I)
    is_inline = cell.is_code and "\n" in text and re.search("solution|prompt", first, re.I)
    if (found and not is_inline and (kind != "markdown" or re.search("(?i)begin|end|config", first))) or (
        kind == "raw" and re.match(r"#\s*(begin|end)\b", first, re.I)
    ):
        raise InputError(
            f"Otter does not see `{first}` as a marker: "
            "make it the first line of a raw cell, spelt as in `# BEGIN TESTS`"
        )
    if cell.is_code and (
        re.search(r"BEGIN\s*TEST\s*CONFIG", text) or re.fullmatch(r"#+ ?HIDDEN( TESTS?)?[ #]*", first)
    ):
        raise InputError("this test is outside a tests block, so students would get it: move it after `# BEGIN TESTS`")
    if kind == "raw" and cell.block == "solution":
        raise InputError("Otter leaves raw cells of a solution in the handout: make it a Markdown cell")
    if (
        kind == "markdown"
        and cell.block != "solution"
        and re.search(r"\*\*SOLUTION:?\*\*|# (BEGIN )?SOLUTION\s*$", text, re.M)
    ):
        raise InputError("this solution is outside a solution block: move it after `# BEGIN SOLUTION`")


def check_solution_comments(lines: list[str], *, is_stripped: bool) -> None:
    source, marked = "\n".join(lines), solution_lines(lines)
    if marked and not is_stripped:
        raise InputError(
            f"line {min(marked) + 1} is marked as a solution outside a solution block, so students would get it: "
            "put the cell between raw cells `# BEGIN SOLUTION` and `# END SOLUTION`"
        )
    for at, comment, is_alone in comments(source):
        is_valid = at in marked or re.search(r"^# BEGIN SOLUTION|# END SOLUTION\s*$", comment)
        is_heading = is_alone and len(fold(comment).split()) == 1 and (marked or not is_stripped)
        if not is_valid and not is_heading and resembles(comment.rpartition("#")[2], "solution"):
            raise InputError(
                f"Otter does not know `{comment.strip()}` on line {at + 1}, so students would get the solution: "
                "write `# SOLUTION`, `# BEGIN SOLUTION` or `# END SOLUTION`, inside a solution block"
            )
    if is_stripped:
        assign.without_solutions(lines)
    start = None
    for token in _tokens(source):
        if token.type == tokenize.NEWLINE and start is not None:
            statement = {at for at in range(start, token.start[0]) if lines[at].partition("#")[0].strip()}
            if statement - marked and marked & {start, token.start[0] - 1}:
                raise InputError(
                    f"only part of the statement on lines {start + 1} to {token.start[0]} is marked, so students "
                    "would get the rest: put it between `# BEGIN SOLUTION` and `# END SOLUTION`"
                )
            start = None
        elif start is None and token.string.strip() and token.type != tokenize.COMMENT:
            start = token.start[0] - 1


def with_exact_prompts(written: list[str]) -> list[str]:
    """From `a["x"] = a["y"] == 1  # SOLUTION`, Otter keeps all up to the last bracket."""
    lines = []
    for line in written:
        lines.append(line)
        if not re.search(r"\].*=.*\].*=.*# ?SOLUTION\s*$", line):
            continue
        with contextlib.suppress(SyntaxError):
            if isinstance(statement := ast.parse(line.strip()).body[0], ast.Assign):
                indent = line[: len(line) - len(line.lstrip())]
                prompt = f"{indent}{ast.unparse(statement.targets[0])} = ..."
                lines[-1:] = [
                    f"{line.rpartition('#')[0]}# SOLUTION NO PROMPT",
                    f'{indent}""" # BEGIN PROMPT',
                    prompt,
                    f'{indent}"""; # END PROMPT',
                ]
    return lines
