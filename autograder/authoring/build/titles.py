"""Finds the words by which a handout calls a question, so that feedback can use the same ones."""

import re

from autograder.authoring.build.master import Master, MasterQuestion, in_language

_HEADING = re.compile(r"^ {0,3}#{1,6}[ \t]+(.+?)[ \t#]*$|<h[1-6][^>]*>(.+?)</h[1-6]>", re.M)
_NOTEBOOK_TITLE = re.compile(r"\A\s*# +(?!(?:\d|Q\d|Question|Exerci[sc]e|Probl[eè]me?)).*")
_NUMBERED_LEAD = re.compile(r"^\s*(?:\*\*|__)([^*_\n]{0,20}\d[^*\n]{0,80}?)(?:\*\*|__)", re.M)
_POINTS = re.compile(r"\s*[(\[][^()\[\]]*\d\s*(?:points?|pts?|marks?)\b[^()\[\]]*[)\]]", re.I)
_CODE_BLOCK = re.compile(r"^```.*?^```", re.M | re.S)


def title(master: Master, question: MasterQuestion, language: str) -> str:
    """The first heading of its text, or else the last one of the text that leads up to it."""
    own = [cell for cell in master.block(question, "question") if cell.is_in(language)]
    before = [cell for cell in master.cells[: question.begin] if cell.is_in(language)][-1:]
    first_text = next((c for c in master.cells if c.node.cell_type == "markdown" and c.is_in(language)), None)
    for cells, which in ((own, 0), (before, -1)):
        texts = [in_language(cell.node.source, language) for cell in cells if cell.node.cell_type == "markdown"]
        if cells and cells[0] is first_text:  # its first top-level heading names the whole notebook
            texts[0] = _NOTEBOOK_TITLE.sub("", texts[0], count=1)
        if found := _headings("\n".join(texts)):
            return found[which]
    return ""


def _headings(markdown: str) -> list[str]:
    text = _CODE_BLOCK.sub("", markdown)
    found = sorted([*_HEADING.finditer(text), *_NUMBERED_LEAD.finditer(text)], key=re.Match.start)
    plain = (re.sub(r"<[^>]+>|[*`]", "", _POINTS.sub("", match[match.lastindex or 0])) for match in found)
    return [heading for each in plain if (heading := " ".join(each.split()).rstrip(" .:"))]
