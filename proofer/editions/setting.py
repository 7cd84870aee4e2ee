"""How each line of a page is set: whether it is short, indented, a heading, verse or a table.

Lines are measured by their boxes where the OCR gives them, and otherwise in characters.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise, zip_longest
from statistics import median

from proofer.editions.furniture.numbers import ROMAN
from proofer.editions.lines import PrintedLine
from proofer.editions.sentences import begins_small, ends_in_hyphen, ends_sentence, is_in_capitals
from proofer.formats.markup.rules import AS_TYPED

NUMBERED_HEADING = re.compile(rf"(?:[^\W\d_]{{3,}} +|§ ?)?(?:\d{{1,3}}|{ROMAN.upper()})\.?")

_UNWRAPPED = 130  # characters; text with longer lines has a paragraph to a line
_FULL_PAGE = 8  # lines, from which a page shows how wide its text is
_USUAL_WIDTH = 60  # characters, until a page has shown that
_COLUMNS = re.compile(r"\t|\S {3,}\S|^\|.*\|$|(?:\. ?){4,} *\d")
_ENDS_IN_FIGURE = re.compile(r"\d\W{0,2}(?:[a-z]\.)?$")


@dataclass(eq=False, slots=True)
class SetLine:
    line: PrintedLine
    role: str = "prose"  # or "heading", "verse", "table" or "note"
    is_short: bool = False  # the next line's first word would have fitted on it
    is_indented: bool = False
    size: float = 1  # of its type, against the page's usual type

    @property
    def text(self) -> str:
        return self.line.text


class Compositor:
    """Remembers how wide the text has been, for the pages that are too empty to show it."""

    def __init__(self) -> None:
        self._widths: dict[bool, float] = {False: _USUAL_WIDTH}

    def set(self, lines: list[PrintedLine]) -> list[list[SetLine]]:
        """The page's blocks of lines."""
        if not lines:
            return []
        boxes = [line.box for line in lines]
        # Where a format has only a region's box, all its lines share it.
        boxed = len({*boxes} - {None}) > 0.8 * len(lines)
        widths = {line: _width(line, boxed) for line in lines}
        usual = sorted(widths.values())[len(lines) * 4 // 5]
        if len(lines) >= _FULL_PAGE and not _is_ragged(list(widths.values())):
            self._widths[boxed] = usual
        else:
            usual = max(usual, self._widths.get(boxed, 0) * (1 if len(lines) > 3 or boxed else 0.9))
        letter = median(_letter(line, boxed) for line in lines)
        for above, line in pairwise(lines):
            # OCR engines take each short line of a stanza for a paragraph.
            are_short = max(widths[above], widths[line]) < 0.8 * usual
            if are_short and is_just_below(above, line) and not ends_sentence(above.text):
                line.opens_block &= _is_title(above.text) != _is_title(line.text)
        blocks = list(_blocks(lines))
        for block, below in zip_longest(blocks, blocks[1:]):
            own = [widths[each.line] for each in block]
            is_column = len(own) > 2 and not _is_ragged(own[:-1]) and not _is_capitalised(block)
            _measure(block, max(own) if is_column else usual, letter, boxed)
            runs_on = bool(below) and begins_small(below[0].text)
            _classify(block, boxed and _is_centred(block, lines, letter), runs_on)
        return blocks


def is_just_below(above: PrintedLine, line: PrintedLine) -> bool:
    if not (above.box and line.box):
        return False
    return 0 < line.box.top - above.box.top < 1.7 * (above.box.bottom - above.box.top)


def _width(line: PrintedLine, boxed: bool) -> float:
    return (line.box.right - line.box.left if line.box else 0) if boxed else len(line.text)


def _letter(line: PrintedLine, boxed: bool) -> float:
    return _width(line, boxed) / len(line.text)


def _is_ragged(widths: Sequence[float]) -> bool:
    full = sorted(widths)[len(widths) * 4 // 5]
    return sum(width > 0.85 * full for width in widths) < 0.6 * len(widths)


def _blocks(lines: list[PrintedLine]) -> Iterator[list[SetLine]]:
    """A title is parted from the line below, as OCR often runs a heading into its text."""
    block = [SetLine(lines[0])]
    for above, line in pairwise(lines):
        ends_heading = (
            len(block) < 3
            and all(_is_title(each.text) for each in block)
            and not (_is_title(line.text) or begins_small(line.text))
            and len(above.text) < 0.8 * len(line.text)
        )
        if line.opens_block or ends_heading:
            yield block
            block = []
        block.append(SetLine(line))
    yield block


def _is_title(text: str) -> bool:
    return is_in_capitals(text) or bool(NUMBERED_HEADING.fullmatch(text))


def _measure(block: list[SetLine], width: float, letter: float, boxed: bool) -> None:
    margins = [e.line.box.left if boxed and e.line.box else e.line.margin for e in block]
    for n, each in enumerate(block):
        word = block[n + 1].text.split()[0] if n + 1 < len(block) else "word"
        filled = _width(each.line, boxed) + letter * (1 + len(word))
        if not boxed and max(width, len(each.text)) > _UNWRAPPED:
            each.is_short = True
        elif filled > letter * (1 + len(word)):  # a line with no box of its own counts as full
            each.is_short = filled < (0.93 if boxed else 0.82) * width
        # Neighbours are compared, since a page may be skewed.
        beside = [*margins[max(0, n - 1) : n], *margins[n + 1 : n + 2]]
        each.is_indented = bool(beside) and margins[n] - max(beside) > 1.2 * letter
        if boxed and letter and len(each.text) > 15 and each.line.box:
            each.size = _letter(each.line, boxed) / letter


def _is_capitalised(block: list[SetLine]) -> bool:
    """Whether nearly every line begins with a capital, as in verse, and no word is broken."""
    capitals = sum(next(filter(str.isalpha, each.text), "").isupper() for each in block)
    return capitals >= 0.85 * len(block) and not any(ends_in_hyphen(each.text) for each in block)


def _is_centred(block: list[SetLine], lines: list[PrintedLine], letter: float) -> bool:
    boxes = [line.box for line in lines if line.box]
    left, right = median(box.left for box in boxes), median(box.right for box in boxes)
    return all(
        box
        and box.left - left > 5 * letter
        and abs(box.left - left - right + box.right) < 4 * letter
        for box in (each.line.box for each in block)
    )


def _classify(block: list[SetLine], is_centred: bool, runs_on: bool) -> None:
    count = len(block)
    if _is_heading(block, is_centred, runs_on):
        role = "heading"
    elif count > 2 and sum(bool(_ENDS_IN_FIGURE.search(e.text)) for e in block) > 0.7 * count:
        role = "table"
    else:
        role = "verse" if _is_verse(block) else "prose"
    tabular = [e.line.has_columns or bool(_COLUMNS.search(e.text)) for e in block]
    for n, each in enumerate(block):
        is_row = tabular[n] and (count == 1 or sum(tabular[max(0, n - 1) : n + 2]) > 1)
        each.role = "table" if role != "heading" and is_row else role
        if each.line.is_all("preformatted", AS_TYPED):
            each.role = "table"
        elif each.line.is_all("heading"):
            each.role = "heading"
        elif each.line.is_item:
            each.role = "prose"


def _is_verse(block: list[SetLine]) -> bool:
    lengths = [len(each.text) for each in block]
    # Lines of dialogue are short too, but each is a sentence.
    if len(block) < 2 or max(lengths) > _UNWRAPPED or all(ends_sentence(e.text) for e in block):
        return False
    is_short = sum(each.is_short for each in block[:-1]) > 0.7 * (len(block) - 1)
    if _is_capitalised(block):
        return len(block) > 3 or (is_short and block[-1].is_short)
    # Prose beside a picture is short as well, but even.
    even = sum(abs(above - below) <= 3 for above, below in pairwise(lengths))
    is_broken = any(ends_in_hyphen(each.text) for each in block)
    return is_short and len(block) > 2 and even < len(block) / 2 and not is_broken


def _is_heading(block: list[SetLine], is_centred: bool, runs_on: bool) -> bool:
    text = " ".join(each.text for each in block)
    if len(block) > 3 or len(text) > 120 or begins_small(text) or text[-1] in ",;-":
        return False
    if NUMBERED_HEADING.fullmatch(block[0].text):
        return len(block) == 1 or all(each.is_short for each in block)
    letters = sum(map(str.isalpha, text))
    if letters < max(4, 0.6 * len(text)) or text[0] in "\"'“‘„«—–":
        return False
    is_bare = len(block) == 1 and block[0].is_short and text[-1].isalnum() and len(text) < 50
    is_bare &= not runs_on
    is_large = all(each.size > 1.35 for each in block)
    return is_in_capitals(text) or is_large or is_bare or (is_centred and len(block) == 1)
