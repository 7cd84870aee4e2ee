"""Laying out a stretch of a page in rows, keeping each character's place in the original."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from enum import StrEnum
from itertools import accumulate, pairwise
from typing import NamedTuple

from proofer.project import State
from proofer.screens.text import cells, safe

BLOCK_SIZE = 3000


class Hint(StrEnum):
    """What the view marks beyond the project's own states."""

    FAINT = "faint"
    GAP = "gap"


Extent = tuple[int, int]  # in what is shown
Marked = tuple[int, int, str, State | Hint]

# Signs as well as styles, since not every reader or terminal has colour or italics.
SIGNS: dict[State | Hint, str] = {
    State.AUTOMATIC: "≈",
    State.CORRECTED: "✓",
    State.KEPT: "✓",
    State.DEFERRED: "▷",
    State.ILLEGIBLE: "✗",
}
STYLES: dict[State | Hint, str] = {
    Hint.FAINT: "underline",
    Hint.GAP: "italic $error",
    State.PLAIN: "",
    State.FLAGGED: "bold underline $warning",
    State.DEFERRED: "underline $warning",
    State.AUTOMATIC: "italic $primary",
    State.CORRECTED: "bold $success",
    State.KEPT: "$success",
    State.ILLEGIBLE: "$error",
}

_WORD_GAP = re.compile(r"\n(?<!\w[-\xad¬⸗=]\n)|\f")  # a broken word keeps its line end in sight
_LINE_END = re.compile(r"\n")
_PARAGRAPH_END = re.compile(r"\n(?:(?=\n|\Z)|(?<=\n\n))")


class Run(NamedTuple):
    """What is `shown` for `start:end` of the original."""

    start: int
    end: int
    shown: str
    state: State | Hint


def split_into_blocks(text: str, start: int, end: int) -> list[tuple[int, int]]:
    """Pieces small enough to lay out between two keys, even from one endless line."""
    cuts = [start]
    while end - cuts[-1] > BLOCK_SIZE:
        low, high = cuts[-1] + BLOCK_SIZE // 4, cuts[-1] + BLOCK_SIZE
        places = ((text.rfind(gap, low, high), gap) for gap in ("\n\n", ".\n", "\n", ". ", " "))
        cuts.append(next((place + len(gap) for place, gap in places if place >= 0), high))
    return list(pairwise([*cuts, end]))


def line_length(text: str, share: float = 0.75) -> int:
    """The room that a share of the printed lines need, with their signs."""
    lengths = sorted(map(len, filter(None, text.split("\n")))) or [0]
    return lengths[int(len(lengths) * share)] + 3


class Block:
    """`start:end` of an original text with its marks, wrapped to a width."""

    def __init__(
        self, text: str, start: int, end: int, marks: Sequence[Marked], width: int
    ) -> None:
        self.runs = list(_runs(text, start, end, marks))
        self._starts = [run.start for run in self.runs]
        self._places = [0, *accumulate(len(run.shown) for run in self.runs)]
        shown = "".join(run.shown for run in self.runs)
        self.shown = safe(_WORD_GAP.sub(" ", shown))
        # Where most printed lines would not fit, the text runs on.
        breaks = _LINE_END if line_length(text[start:end]) <= width else _PARAGRAPH_END
        ends = [match.start() for match in breaks.finditer(shown)]
        for run, (left, right) in zip(self.runs, pairwise(self._places), strict=True):
            if run.state is Hint.GAP:  # which always has a row to itself
                own = (
                    match.start()
                    for match in _LINE_END.finditer(shown, max(0, left - 1), right + 1)
                )
                ends = sorted({*ends, *own})
        if not shown.endswith("\n"):
            ends.append(len(shown))
        self.rows = [
            row for before, last in pairwise([-1, *ends]) for row in self._wrap(before, last, width)
        ]

    def _wrap(self, before: int, end: int, width: int) -> Iterator[tuple[int, int]]:
        start = before + 1
        while True:
            stop = min(end, start + width)
            while stop > start + 1 and cells(self.shown[start:stop]) > width:
                stop -= 1
            if stop == end:
                yield start, end
                return
            space = self.shown.rfind(" ", start + 1, stop + 1)
            yield start, stop if space < 0 else space
            start = stop if space < 0 else space + 1

    def place_of(self, offset: int, closing: bool = False) -> int:
        """Where in `shown` a span of the original opens or closes. Marks count whole."""
        index = bisect_right(self._starts, offset - closing) - 1
        if index < 0:
            return 0
        run = self.runs[index]
        if run.state is State.PLAIN:
            return self._places[index] + min(offset - run.start, len(run.shown))
        return self._places[index + closing]

    def extent(self, start: int, end: int) -> Extent:
        """The part of `shown` that stands for a span of the original."""
        for index, run in enumerate(self.runs):
            if (run.start, run.end) == (start, end):
                return self._places[index], self._places[index + 1]
        return self.place_of(start), self.place_of(end, closing=True)

    def offset_of(self, place: int) -> int:
        """The offset in the original of a place in `shown`."""
        index = min(bisect_right(self._places, place), len(self.runs)) - 1
        run = self.runs[index]
        return run.start + (place - self._places[index] if run.state is State.PLAIN else 0)

    def row_of(self, place: int) -> int:
        return max(0, bisect_right(self.rows, place, key=lambda row: row[0]) - 1)

    def pieces(
        self, row: int, cursor: Extent = (0, 0), line: Extent = (0, 0)
    ) -> Iterator[tuple[str, str]]:
        """A row's text in parts, each with its style."""
        start, end = self.rows[row]
        run = bisect_right(self._places, start) - 1
        while start < end:
            stop, style = min(end, self._places[run + 1]), STYLES[self.runs[run].state]
            for (left, right), look in (line, "on $panel"), (cursor, "reverse"):
                if start < left:
                    stop = min(stop, left)
                elif start < right:
                    stop, style = min(stop, right), f"{style} {look}"
            yield self.shown[start:stop], style
            start, run = stop, run + (stop == self._places[run + 1])


def _runs(text: str, start: int, end: int, marks: Sequence[Marked]) -> Iterator[Run]:
    """A mark that crosses into the next block is shown whole in the block where it starts."""
    done = start
    for first, last, current, state in marks:
        if first >= start:
            if first > done:
                yield Run(done, first, text[done:first], State.PLAIN)
            visible = current if current.strip(" ") else "␣" * len(current)
            # A sign with nothing after it would seem to belong to the next word.
            shown = SIGNS.get(state, "") + visible if visible else "∅"
            asks_for_more = first == last and not current and state is State.FLAGGED
            yield Run(first, last, "[…]" if asks_for_more else shown, state)
        done = max(done, last)
    yield Run(done, max(done, end), text[done:end], State.PLAIN)
