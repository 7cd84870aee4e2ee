"""The marks of Distributed Proofreaders and Project Gutenberg. `html` finds their tags."""

import re
from collections.abc import Iterator

from proofer.formats.markup.rules import APART, Rule
from proofer.formats.markup.spans import Span, matches, whole_word

_PAGE_BREAK = re.compile(r"-----File: .*")
_NOTE = re.compile(r"\[(?:\*\*[^\[\]]{0,500}|Greek:[^\[\]]*|Blank Page|Pg \w+)\]")
_LABEL = re.compile(r"\[(?:Illustration|Sidenote|Footnote(?: \S{1,4})?|Music)(?::|(?=\]))")
_BRACKET = re.compile(r"[\[\]]")
_LONGEST_NOTE = 20_000
_LIGATURE = re.compile(r"\[(?:oe|OE|Oe|ae|AE|Ae)\]")
_RAISED = re.compile(r"\^\{[^{}\n]{1,20}\}")
_BLOCK = re.compile(r"^(?:/[*#$pPxXfF](?:\[[\d.,]+\])?|[*#$pPxXfF]/) *$", re.MULTILINE)
_WHOLE_BLOCK = re.compile(r"/([*#])(?<![^\n]..)\n[^/]+\n\1/$", re.MULTILINE)
# These could be noise, and count only beside one of the marks above.
_SIGN = re.compile(r"\[(?:[A-Z]|\d{1,3}|\*)\]|-{2,}|^ *\*(?: +\*){2,}$|\*(?=\[)|(?<=\])\*", re.M)
_PART_OF_WORD = re.compile(
    r"""\[(?:[=:.`'^)~,v][A-Za-z]{1,2}|[A-Za-z][=:.`'^)~,])\]|_\{[^{}\n]{1,20}\}|\^\w|-\*"""
    r"|^\*(?=\w)",
    re.MULTILINE,
)

SHOWN = [
    Rule(rf"{_PAGE_BREAK.pattern}\n?|\[(?:\*\*[^\[\]]*|Blank Page|Pg \w+)\]"),
    Rule(_BLOCK.pattern, APART),
    Rule(_LIGATURE.pattern, lambda found: "œŒæÆ"["oOaA".index(found[0][1])]),
    Rule(r"[_^]\{(?P<inner>[^{}\n]+)\}"),
    Rule(r"\^(?=\w)|(?<=-)\*|^\*(?=\w)|\*(?=\[)|(?<=\])\*"),
]


def find(text: str, suffix: str) -> Iterator[Span]:
    marks = [*matches(_PAGE_BREAK, text), *matches(_NOTE, text), *_labels(text)]
    letters = [*matches(_LIGATURE, text), *matches(_RAISED, text)]
    if marks or letters or "<sc>" in text or "<tb>" in text or _WHOLE_BLOCK.search(text):
        yield from (*marks, *matches(_BLOCK, text), *matches(_SIGN, text))
        yield from (whole_word(text, *span) for span in (*letters, *matches(_PART_OF_WORD, text)))


def _labels(text: str) -> Iterator[Span]:
    """`[Footnote A:` and its closing bracket. What stands between them is prose."""
    for label in _LABEL.finditer(text):
        yield label.span()
        depth = 1
        for bracket in _BRACKET.finditer(text, label.end(), label.end() + _LONGEST_NOTE):
            depth += 1 if bracket[0] == "[" else -1
            if not depth:
                yield bracket.span()
            if not 0 < depth < 4:
                break
