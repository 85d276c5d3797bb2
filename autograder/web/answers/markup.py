"""Turns what students wrote, and what their code showed, into HTML that looks as in Jupyter and can do nothing.

Everything leaves through `sanitise`. SVG is only ever shown as an image, in which browsers run no script.
"""

import base64
import functools
import html
import re
from collections.abc import Callable
from xml.etree import ElementTree

import nh3
import pygments
from latex2mathml.converter import convert_to_element
from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

Resolve = Callable[[str], str | None]  # from an image's address in the text to one that the page can load

ABSENT = "static/absent.svg"
_MOST_FORMULA_CHARACTERS, _MOST_HIGHLIGHTED_CHARACTERS = 5000, 20_000
_MATH_TAGS = {
    *("math", "menclose", "merror", "mfrac", "mi", "mn", "mo", "mover", "mpadded", "mphantom", "mroot", "mrow"),
    *("mspace", "msqrt", "mstyle", "msub", "msubsup", "msup", "mtable", "mtd", "mtext", "mtr", "munder", "munderover"),
}
_MATH_ATTRIBUTES = {
    *("accent", "columnalign", "display", "displaystyle", "fence", "form", "linethickness", "lspace", "mathcolor"),
    *("mathvariant", "maxsize", "minsize", "movablelimits", "notation", "rspace", "stretchy", "width"),
}
# Without the tags that would pass for parts of our own page to a screen reader.
_TAGS = (nh3.ALLOWED_TAGS | _MATH_TAGS | {"font", "tfoot"}) - {"area", "article", "aside", "header", "footer", "nav"}
_ATTRIBUTES = {
    **nh3.ALLOWED_ATTRIBUTES,
    **dict.fromkeys(_MATH_TAGS, _MATH_ATTRIBUTES),
    "font": {"color"},
    "span": {"class"},
}
_TAG = re.compile(r"</?([A-Za-z][\w-]*)")
_CODE_OR_SVG = re.compile(r"```.*?(?:```|\Z)|`[^`\n]*`|(<svg\b(?:(?!<svg\b).)*?</svg>)", re.S)
_FORMATTER = HtmlFormatter(nowrap=True, classprefix="hl-")


def _nowhere(address: str) -> None:
    return None


def markdown(source: str, resolve: Resolve = _nowhere) -> Markup:
    return sanitise(_parser().render(_svg_as_images(source)), resolve)


def sanitise(text: str, resolve: Resolve = _nowhere) -> Markup:
    """An image that is neither in the text nor known to `resolve` gives way to a sign, so that nothing is fetched."""

    def keep(tag: str, attribute: str, value: str) -> str | None:
        if attribute == "src":
            return value if value.startswith("data:image/") else resolve(value) or ABSENT
        if attribute == "href":
            return value if value.startswith(("http://", "https://")) else None
        return value if attribute != "class" or re.fullmatch(r"hl-\w+", value) else None

    cleaned = nh3.clean(
        _svg_as_images(text),
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        attribute_filter=keep,
        url_schemes={"http", "https", "data", "attachment", "file"},
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
    return Markup(cleaned)


def svg_url(svg: str) -> str:
    if "xmlns=" not in svg:  # HTML does without it, an image file does not
        svg = svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"


def without_colours(text: str) -> str:
    return re.sub(r"\x1b\[[\d;]*m", "", text)


def python(source: str) -> Markup:
    if len(source) > _MOST_HIGHLIGHTED_CHARACTERS:
        return escape(source)
    return Markup(_highlighted(source))


@functools.lru_cache(maxsize=512)  # most cells are the handout's
def _highlighted(source: str) -> str:
    return pygments.highlight(source, PythonLexer(stripnl=False), _FORMATTER).removesuffix("\n")


def formula(latex: str, *, display: bool) -> str:
    """As MathML, or as it was typed if it cannot be understood."""
    as_typed = f"<code>{escape(latex)}</code>"
    if len(latex) > _MOST_FORMULA_CHARACTERS:
        return as_typed
    try:
        # The converter lays out `align`, but not its twin.
        root = convert_to_element(latex.replace("{aligned}", "{align*}"), display="block" if display else "inline")
    except Exception:  # its errors have no common base
        return as_typed
    for element in root.iter():
        element.text = element.text and html.unescape(element.text)
    return ElementTree.tostring(root, encoding="unicode", short_empty_elements=False)


@functools.cache
def _parser() -> MarkdownIt:
    def highlight(source: str, language: str, _: str) -> str:
        return str(python(source)) if language.lower() in ("python", "py", "python3") else ""

    parser = MarkdownIt("commonmark", {"highlight": highlight}).enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin, allow_labels=False, allow_digits=False, double_inline=True).use(amsmath_plugin)
    rules: dict[str, Callable[[Token], str]] = {
        "math_inline": lambda token: formula(token.content, display=False),
        **dict.fromkeys(
            ("math_inline_double", "math_block", "amsmath"), lambda token: formula(token.content, display=True)
        ),
        **dict.fromkeys(("html_inline", "html_block"), _html_or_text),
        **dict.fromkeys(("th_open", "td_open"), _table_cell),
    }
    for name in rules:
        parser.add_render_rule(name, lambda _, tokens, at, *__: rules[tokens[at].type](tokens[at]))
    return parser


def _html_or_text(token: Token) -> str:
    """`List<int>` and `<my answer>` are not HTML, and must not vanish from an answer."""
    return _TAG.sub(lambda tag: tag[0] if tag[1].lower() in _TAGS else f"&lt;{tag[0][1:]}", token.content)


def _svg_as_images(text: str) -> str:
    return _CODE_OR_SVG.sub(lambda found: f'<img src="{svg_url(found[1])}" alt="SVG">' if found[1] else found[0], text)


def _table_cell(token: Token) -> str:
    """The content security policy forbids the `style` that would align it."""
    return f'<{token.tag} align="{str(token.attrs.get("style", "left")).rpartition(":")[2]}">'
