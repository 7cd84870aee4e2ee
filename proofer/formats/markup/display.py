"""What a reader sees of a text with markup. Markup that no rule knows stays as it was typed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proofer.document import Document, Edit
from proofer.formats.compression import inner_suffix
from proofer.formats.markup import latex, notations
from proofer.formats.markup.rules import AS_TYPED, Rule
from proofer.formats.markup.spans import merged

_SPACE_IN_HTML = re.compile(r"[ \t\n]{2,}|[\t\n]")
_SPACE_IN_LATEX = re.compile(r"(?<=\S) *\n *(?=\S)")
# A title is known by the rule under it, so its line is looked at from the start.
_UNDERLINED = re.compile(r"^(?=\S.*\n([-=~^*+#])\1{2,} *$)", re.MULTILINE)


class Display(NamedTuple):
    edits: list[Edit]  # which take the markup out
    styles: list[tuple[int, int, str]]  # of spans of the text before those edits


def display_of(document: Document) -> Display:
    text, suffix = document.text, inner_suffix(document.path)
    display, taken = Display([], []), bytearray(len(text))
    for start, rules in _places(text, suffix):
        for pattern, rule in () if taken[start] else rules:
            if (found := pattern.match(text, start)) and _apply(rule, found, display, taken):
                break
    if document.format == "html" or latex.is_document(text, suffix):  # its lines mean nothing
        for low, high, style in display.styles:
            if style == "preformatted":
                taken[low:high] = b"\1" * (high - low)
        spaces = _SPACE_IN_HTML if document.format == "html" else _SPACE_IN_LATEX
        for run in spaces.finditer(text):
            free = re.finditer(b"\0+", taken[run.start() : run.end()])
            spans = ((run.start() + it.start(), run.start() + it.end()) for it in free)
            display.edits.extend(Edit(*span, " ") for span in spans)
    return Display(sorted(display.edits), display.styles)


def edits_in_place(document: Document) -> list[Edit]:
    """Edits that take the markup out, and leave each word on its line."""
    return [
        Edit(start, end, text.replace("\n", " ") + "\n" * document.text.count("\n", start, end))
        for start, end, text in (display_of(document).edits if document.markup else ())
    ]


def _places(text: str, suffix: str) -> Iterator[tuple[int, list[tuple[re.Pattern[str], Rule]]]]:
    """Each character of markup, with the rules of the notations that claim it."""
    claims = bytearray(len(text))  # a bit for each notation
    rules: dict[int, list[tuple[re.Pattern[str], Rule]]] = {0: []}
    underlined = [line.start() for line in _UNDERLINED.finditer(text)]
    for place, notation in enumerate(notations()):
        if not (spans := merged(notation.find(text, suffix))):
            continue
        bit = 1 << place
        with_bit = bytes(value | bit for value in range(256))
        for start, end in spans:
            claims[start:end] = claims[start:end].translate(with_bit)
        for start in underlined:
            claims[start] |= claims[text.index("\n", start) + 1] & bit
        own = [(re.compile(rule.pattern, re.MULTILINE), rule) for rule in notation.SHOWN]
        rules |= {others | bit: earlier + own for others, earlier in rules.items()}
    for run in re.finditer(b"[^\0]+", claims):
        yield from ((start, rules[claims[start]]) for start in range(*run.span()))


def _apply(rule: Rule, found: re.Match[str], display: Display, taken: bytearray) -> bool:
    """False if some of what it would replace belongs to markup that began earlier."""
    low, high = found.span("inner") if "inner" in found.re.groupindex else (found.end(),) * 2
    start = found.start()
    while rule.before == "\t" and start and found.string[start - 1] == " " and not taken[start - 1]:
        start -= 1  # a table's cells are padded
    edges = [(start, low), (high, found.end())]
    frozen = [found.span()] if rule.style == AS_TYPED else edges
    if any(taken.find(1, *span) >= 0 for span in frozen):
        return False
    for start, end in frozen:
        taken[start:end] = b"\1" * (end - start)
    before = rule.before if isinstance(rule.before, str) else rule.before(found)
    for (start, end), text in zip(edges, [before, rule.after], strict=True):
        if start < end or text:
            display.edits.append(Edit(start, end, text))
    if rule.style:
        display.styles.append((low, high, rule.style))
    return True
