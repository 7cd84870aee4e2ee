"""Markdown with tables, footnotes and front matter. `html` and `latex` find tags and formulas."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from proofer.formats.markup.rules import APART, AS_TYPED, Rule, emphasis, heading, item
from proofer.formats.markup.spans import Span, all_but, matches

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_inline import StateInline

_SUFFIXES = (".md", ".markdown", ".mdown", ".mmd", ".qmd", ".rmd")
_EVIDENCE = [
    re.compile(pattern)
    for pattern in (
        r"\A(?:---\n[\w-]+:|# [^\W\d_]{3})",
        r"```(?<![^\n]...)[\w+-]*\n",
        r"~~~(?<![^\n]...)[\w+-]*\n[^~]+\n~~~",
        r"\|(?: *:?-{3,}:? *(?:\||\n)|:-+:?\||-+:\|)",
        r"\]\((?:[^\s()]*[\w)][/.][\w/]|#\w)[^()\n]*\)",
        r"\]: (?:https?:|\S+\.\w+\n)",
        r"\[\^\w+\]",
        r"\n\n\* [^\W\d_]{2}.*\n\* [^\W\d_]{2}",
        r"##(?<![^\n]..)#{0,4} [\w*]",
        r"\n\n# [^\W\d_]{3}.*\n\n",
        r"\*\*(?<![\w*]..)[^\W\d_]{2}[^*\n]*[\w.:!?]\*\*(?![\w*])",
    )
]
# Emphasis is also typed in text that is otherwise plain, as Project Gutenberg does.
_EMPHASIS = [
    re.compile(
        rf"{mark}(?<![^\s(\[“‘\"'—-].)[^\W\d_]{{2}}(?:[^\n*_]|\n(?!\n)){{0,200}}(?<=[\w.,;:!?])"
        rf"{mark}(?![\w*])"
    )
    for mark in (r"\*", "_")
]
_CODE = re.compile(r"`(?<![^\s(].)[\w./-][^\s`']{1,80}`(?!\w)")
_EXTENSIONS = re.compile(
    r"\[\^[^\s\]]+\]:?|\{[#.][\w-][^{}\n]*\}|^:::.*|\[[ xX]\]|\[@[^\]]*\]", re.M
)

_TARGET = r"\((?:[^()\n]|\([^()\n]*\))*\)|\[[^\[\]\n^]*\]"
SHOWN = [
    Rule(r"\A--- *\n[\w-]+:(?s:.*?)\n--- *$"),
    Rule(r"(`{3,}|~{3,}).*\n(?P<inner>(?s:.*?))^ *\1", APART, APART, AS_TYPED),
    Rule(r"(`+)(?P<inner>[^`]+)\1", style=AS_TYPED),
    heading(r"#{1,6} +(?P<inner>.+?)(?: +#+| *\{[#.][^{}\n]*\})? *$"),
    Rule(r"^(?P<inner>[^\s|].*)\n(?:={3,}|-{3,}) *$", style="heading"),
    Rule(r"^(?:(?:[-*_] *){3,}|\[[^\]\n^]+\]: \S+.*|:::.*)$|(?:^|(?<=^>)|(?<=^> ))> ?"),
    Rule(r"^\|? *:?-+:? *\|[-:| ]*$\n?|^\| *| *\| *$"),
    Rule(r"\| *", "\t"),
    item(r"(?<![^\s>])(?<![^\s>] )[-*+] +"),
    Rule(r"(?P<inner>\d+[.)] .*)", style="item"),
    Rule(r"\[\^(?P<inner>[^\s\]]+)\]:?", "[", "]"),
    Rule(rf"!?\[(?P<inner>(?:[^\[\]]|\[[^\[\]]*\]){{0,2000}})\](?:{_TARGET})"),
    Rule(r"<(?P<inner>\w+[:@][^\s<>]+)>"),
    *(emphasis(mark, "bold") for mark in (r"\*\*\*", r"\*\*", "__")),
    *(emphasis(mark, "italic") for mark in (r"\*", "_")),
    Rule(r"\\([^\w\s]|_|$)", lambda found: found[1]),
]


def find(text: str, suffix: str) -> Iterator[Span]:
    if suffix in _SUFFIXES or any(pattern.search(text) for pattern in _EVIDENCE):
        yield from all_but(_prose(text, suffix in _SUFFIXES), text, 0, len(text))
        yield from matches(_EXTENSIONS, text)
        return
    yield from matches(_CODE, text)
    for start, end in (span for pattern in _EMPHASIS for span in matches(pattern, text)):
        yield from ((start, start + 1), (end - 1, end))


def _prose(text: str, indent_is_code: bool) -> Iterator[Span]:
    """The parser gives the lines of each block, and its content less the marks that begin them."""
    parser = _parser(indent_is_code)
    starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
    done = 0
    definitions: dict[str, Any] = {}  # of links, which the parser gathers
    for block in parser.parse(text, definitions):
        if block.type != "inline" or not block.map:
            continue
        is_prose = _inline_prose(parser, block.content, definitions)
        done, offset = max(done, starts[block.map[0]]), 0
        for line in block.content.split("\n"):
            words = line.lstrip()  # a tab in the margin may have become spaces
            offset += len(line) - len(words)
            if (start := text.find(words, done, starts[block.map[1]])) >= 0:
                runs = re.finditer(b"\1+", is_prose[offset : offset + len(words)])
                yield from ((start + run.start(), start + run.end()) for run in runs)
                done = start + len(words)
            offset += len(words) + 1


def _inline_prose(parser: "MarkdownIt", content: str, definitions: dict[str, Any]) -> bytearray:
    """A 1 for each character of `content` that no inline rule takes for markup."""
    is_prose = bytearray(len(content))
    parser.inline.parse(
        content, parser, {**definitions, "content": content, "is_prose": is_prose}, []
    )
    return is_prose


@cache
def _parser(indent_is_code: bool) -> "MarkdownIt":
    from markdown_it import MarkdownIt, rules_inline
    from mdit_py_plugins.front_matter import front_matter_plugin

    def text(state: "StateInline", silent: bool) -> bool:
        start = state.pos
        is_text = rules_inline.text(state, silent)
        _note_prose(state, silent, start, state.pos)
        return is_text

    def unclaimed(state: "StateInline", silent: bool) -> bool:
        _note_prose(state, silent, state.pos, state.pos + 1)
        return False

    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.use(front_matter_plugin).disable([] if indent_is_code else ["code"])
    parser.core.ruler.enableOnly(["block"])
    # A footnote would pass for the definition of a link, and hide its text.
    parser.validateLink = lambda url: bool(re.search(r"[/#]|\.\w", url))  # type: ignore[method-assign]
    parser.inline.ruler.at("text", text)
    parser.inline.ruler.push("unclaimed", unclaimed)
    return parser


def _note_prose(state: "StateInline", silent: bool, start: int, end: int) -> None:
    # A silent rule only looks ahead, and an image's description is parsed as a text of its own.
    if not silent and state.src is state.env["content"]:
        state.env["is_prose"][start:end] = b"\1" * (end - start)
