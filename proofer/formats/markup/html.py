"""HTML tags and entities, and the tags that other notations borrow.

An HTML parser would take any `<a` of noisy OCR for a tag, so only well-formed tags are matched.
"""

import re
from collections.abc import Iterator
from html import unescape
from html.entities import html5

from proofer.formats.markup.rules import APART, AS_TYPED, Rule, heading, item
from proofer.formats.markup.spans import Span, matches, whole_word

ELEMENTS = frozenset(
    re.findall(
        r"\w+",
        """a abbr address article aside b big blockquote body br caption center cite code col
        colgroup dd del details dfn div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6
        head header hr html i img ins kbd li link main mark math meta nav ol p pre q rp rt ruby s
        samp script section small span strike strong style sub summary sup svg table tbody td
        tfoot th thead title tr tt u ul var wbr""",
    )
)
# Those of Distributed Proofreaders, of MediaWiki, and of models that write Markdown.
BORROWED = frozenset(
    re.findall(
        r"\w+",
        """f g sc tb includeonly noinclude nowiki pagequality pages poem ref references
        page_number signature watermark""",
    )
)
_NO_PROSE_INSIDE = frozenset(
    re.findall(
        r"\w+",
        """ce chem code hiero kbd math nowiki samp score script style sub sup svg syntaxhighlight
        var""",
    )
)
_VALUE = r"""\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>]++)"""
_NAME = r"[A-Za-z][\w:.-]*+"
_TAG = re.compile(rf"<(/?)({_NAME})((?:\s++{_NAME}(?:{_VALUE})?+)*+)\s*+(/?)>", re.ASCII)
_OTHER = re.compile(
    r"<(?:!--(?:(?!<!--).)*?--|!(?i:doctype)\s[^<>]*+|\?[a-z]{3}[^<>]*\?"
    r"|\|(ref|det)\|>[^<]*+<\|/\1\||\|/?\w+\|)>",
    re.DOTALL,
)
_ENTITY = re.compile(r"&(?:#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6}|([A-Za-z][A-Za-z0-9]{1,31}));")
_MARK_OF_A_NOTE = re.compile(r"<sup[^>]*>[^A-Za-z]*</", re.IGNORECASE)

_RAISED, _LOWERED = (str.maketrans("0123456789", it) for it in ("⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"))


def _element(names: str, edges: str = "") -> str:
    inner = r"(?s:(?:(?!</?(?P=name)[\s>]).)*?)"
    return rf"(?i:<(?P<name>{names})(?:\s[^<>]*)?>{edges}(?P<inner>{inner}){edges}</(?P=name)\s*>)"


def _tag(names: str) -> str:
    return rf"(?i:<(?:{names})(?:[\s/][^<>]*)?>)\s*"


_BLOCKS = (
    "address|article|aside|blockquote|body|caption|center|d[dlt]|details|div|fig(?:caption|ure)"
    r"|footer|h[1-6r]|header|main|nav|[ou]l|p|poem|section|summary|table|tb"
)
SHOWN = [
    Rule(_element("head|noinclude|script|style|svg|template|title").replace("?P<inner>", "?:")),
    Rule(rf"(?s:{_OTHER.pattern})"),
    heading(_element("h[1-6]", r"\s*+")),
    Rule(_element("i|em|cite|var"), style="italic"),
    Rule(_element("b|strong"), style="bold"),
    Rule(_element("sc"), style="small-caps"),
    Rule(_element("g"), style="spaced"),
    Rule(_element("pre"), APART, APART, "preformatted"),
    Rule(_element("nowiki|syntaxhighlight|math(?![^<>]*+>\\s*<)"), style=AS_TYPED),
    Rule(_element("ref(?![^<>]*/>)"), " [", "]"),
    Rule(r"(?i:<sup[^<>]*>(\d+)</sup>)", lambda found: found[1].translate(_RAISED)),
    Rule(r"(?i:<sub[^<>]*>(\d+)</sub>)", lambda found: found[1].translate(_LOWERED)),
    item(_tag("li") + f"(?:{_tag('p')})?"),
    Rule(_tag(f"/?(?:{_BLOCKS})"), APART),
    Rule(_tag("br|/tr"), "\n"),
    Rule(_tag("/t[dh]"), "\t"),
    Rule(_tag("t[dhr]|/?t(?:body|head|foot)|/li")),
    Rule(_TAG.pattern),
    Rule(_ENTITY.pattern, lambda found: unescape(found[0])),
]


def find(text: str, suffix: str) -> Iterator[Span]:
    yield from _tags(text)
    yield from matches(_OTHER, text)
    for entity in _ENTITY.finditer(text):
        if not entity[1] or f"{entity[1]};" in html5:
            is_letter = unescape(entity[0]).isalpha() or entity[1] == "shy"
            yield whole_word(text, *entity.span()) if is_letter else entity.span()


def _tags(text: str) -> Iterator[Span]:
    tags = list(_TAG.finditer(text))
    paired = {tag[2] for tag in tags if tag[1]} & {tag[2] for tag in tags if not tag[1]}
    opened: dict[str, int] = {}
    for tag in tags:
        closes, name, attributes, is_empty = tag[1], tag[2].lower(), tag[3], tag[4]
        is_known = name in ELEMENTS or name in BORROWED or tag[2] in paired
        # Bare words after the name are more likely a sentence: "if a <b and c> d".
        if not ('="' in attributes or (is_known and ("=" in attributes or not attributes))):
            continue
        yield tag.span()
        if closes and name in opened:
            start = opened.pop(name)
            ends_word = name in ("sub", "sup") and not _MARK_OF_A_NOTE.match(text, start, tag.end())
            yield whole_word(text, start, tag.end()) if ends_word else (start, tag.end())
        elif name in _NO_PROSE_INSIDE and not (closes or is_empty):
            opened[name] = tag.start()
