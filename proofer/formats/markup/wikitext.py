"""MediaWiki's notation, with the templates of Wikisource."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from proofer.formats.markup.rules import APART, Rule, emphasis, heading, item
from proofer.formats.markup.spans import Span, all_but, matches, whole_word

if TYPE_CHECKING:
    from mwparserfromhell.nodes import Node, Template
    from mwparserfromhell.wikicode import Wikicode

_SUFFIXES = (".wiki", ".wikitext", ".mediawiki")
_EVIDENCE = [
    re.compile(pattern)
    for pattern in (
        r"\{\{(?<![\w}^]..)[^{}|\n\\]{1,60}(?:\}\}|\n?\|)",
        r"\[\[[^\W\d_][^\[\]\n]{1,200}\]\]",
        r"''(?<![\w']..)'?[^\W\d_][^'\n]{1,200}\w'''(?!\w)",
        r"==(?<![^\n]..)=* ?\w[^=\n]+==+\n",
        r"\{\|(?<![^\n]..).*\n[|!]",
        r"<noinclude>",
    )
]
_STYLING = re.compile(
    r"a?sc|uc|lc|sp|c|b|i|u|right|left|cent(?:er|re)|block[ _]\w+|(?:x+-)?(?:larg|small)er|fine"
    r"|bl|blackletter|hi|di|drop ?initial"
)
# These hold a misprint that is kept on purpose, half a word, or another language.
_VERBATIM = re.compile(r"sic|corr|hw[se]|hyphenated word \w+|lang.*|greek|polytonic|hebrew|#.*")
_SEVERAL_WORDS = re.compile(r"[^\W\d_]{2}[,.;]? [^\W\d_]{2}")
_PARAGRAPH_END = re.compile(r"\n\n+|\Z")
_PAIRS = (r"\{[{|]", r"[}|]\}"), (r"\[\[", r"\]\]"), (r"<(?!br)\w", r"</|/>")
_MOST_UNCLOSED = 50
_LONGEST_TEMPLATE = 20_000
_SWITCH = re.compile(r"__[A-Z]+__")

_NESTED = r"\{\{(?:[^{}]|\{\{[^{}]*+\}\})*+\}\}|\[\[[^\[\]]*+\]\]"
_VALUE = rf"(?:{_NESTED}|[^{{}}|])*+"
_NAMED = rf"(?:\|\s*[a-z][\w -]*={_VALUE})*+"


def _template(names: str, skipped: int = 0) -> str:
    """Its `inner` is the first unnamed argument after those skipped."""
    name = rf"\{{\{{\s*(?i:{names})\s*{_NAMED}(?:\|{_VALUE}){{{skipped}}}"
    return rf"{name}\|(?:1=)?(?P<inner>{_VALUE})(?:\|{_VALUE})*+\}}\}}"


SHOWN = [
    heading(r"^(={2,6}) *(?P<inner>.+?) *\1 *$"),
    Rule(_template("a?sc|small-caps"), style="small-caps"),
    Rule(_template("sp"), style="spaced"),
    Rule(_template("hws|hyphenated word start|lang", skipped=1)),
    Rule(_template("sic|corr")),
    Rule(
        r"\{\{(?i:hwe|hyphenated word end|rh|running ?header|header|rule|gap|dhr)\b"
        rf"(?:\s*\|{_VALUE})*+\}}\}}"
    ),
    Rule(r"\{\{(?:[oa]e|--)\}\}", lambda found: {"o": "œ", "a": "æ", "-": "—"}[found[0][2]]),
    Rule(rf"\{{\{{[^{{}}|]++{_NAMED}\|(?:1=)?(?P<inner>(?:{_NESTED}|[^{{}}])*+)\}}\}}"),
    Rule(rf"\{{\{{[^{{}}|]++\}}\}}|{_SWITCH.pattern}|\[\[(?i:category):[^\[\]]*\]\]"),
    Rule(rf"\[\[(?:[^\[\]|]*\|)*(?P<inner>(?:{_NESTED}|[^\[\]|])*+)\]\]"),
    Rule(r"\[https?://\S+ (?P<inner>[^\[\]]+)\]"),
    *(emphasis("'" * count, style) for count, style in [(5, "bold"), (3, "bold"), (2, "italic")]),
    item(r"^[*#]+ *"),
    Rule(r"^(?:\{\|.*|\|\}|-{4,})", APART),
    Rule(r"^\|-.*\n|^[|!]\+? *|^[:;]+ *"),
    Rule(r"(?:\|\||!!) *", "\t"),
]


def find(text: str, suffix: str) -> Iterator[Span]:
    if suffix not in _SUFFIXES and not any(pattern.search(text) for pattern in _EVIDENCE):
        return
    import mwparserfromhell

    letters: list[Span] = []
    for start, end in _passages(text):
        if _unclosed(text[start:end]) > _MOST_UNCLOSED:  # no template, and slow to find that out
            continue
        code = mwparserfromhell.parse(text[start:end])
        yield from all_but(_prose(code, start, letters), text, start, end)
    yield from (whole_word(text, *span) for span in letters)
    yield from matches(_SWITCH, text)


def _unclosed(text: str) -> int:
    return sum(max(0, len(re.findall(a, text)) - len(re.findall(b, text))) for a, b in _PAIRS)


def _passages(text: str) -> Iterator[Span]:
    """Runs of whole paragraphs and templates. The parser looks to the end of what it is given
    for the close of everything that opens, which in a whole book would take hours."""
    start = 0
    for gap in _PARAGRAPH_END.finditer(text):
        part = text[start : gap.end()]
        if part.count("{") <= part.count("}") or len(part) > _LONGEST_TEMPLATE or not gap[0]:
            yield start, (start := gap.end())


def _prose(code: "Wikicode", start: int, letters: list[Span]) -> Iterator[Span]:
    """The running text in `code`. What may spell a letter, as `{{ae}}` does, goes to `letters`."""
    from mwparserfromhell.nodes import Template, Text, Wikilink

    for node in code.nodes:
        end = start + len(str(node))
        parts = list(_parts(node))
        if isinstance(node, Text):
            yield start, end
        elif isinstance(node, Template | Wikilink) and not parts:
            letters.append((start, end))
        for offset, part in parts:
            yield from _prose(part, start + offset, letters)
        start = end


def _parts(node: "Node") -> Iterator[tuple[int, "Wikicode"]]:
    """What a reader sees of a node, and where each part begins in it."""
    from mwparserfromhell.nodes import ExternalLink, Heading, Tag, Template, Wikilink

    shown = None
    if isinstance(node, Template):
        yield from _arguments(node)
    elif isinstance(node, Wikilink):
        is_picture = ":" in node.title and "|" in (node.text or "")
        shown = None if is_picture else node.text
    elif isinstance(node, Heading | ExternalLink):
        shown = node.title
    elif isinstance(node, Tag):
        shown = node.contents
    if shown:
        yield str(node).rfind(str(shown), 0, -1 if str(node).endswith(">") else None), shown


def _arguments(template: "Template") -> Iterator[tuple[int, "Wikicode"]]:
    name = template.name.strip().lower()
    end = len("{{") + len(str(template.name))
    for argument in () if _VERBATIM.fullmatch(name) else template.params:
        end += len(f"|{argument}")
        value = str(argument.value)
        is_styled = _STYLING.fullmatch(name) and argument.name.strip() == "1"
        if is_styled or (_SEVERAL_WORDS.search(value) and "style" not in argument.name):
            yield end - len(value), argument.value
