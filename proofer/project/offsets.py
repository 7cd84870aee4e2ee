"""The one place that maps between original and corrected text."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from rapidfuzz.distance import Levenshtein

from proofer.document import Edit, apply_edits

Range = tuple[int, int]


class Offsets:
    """A stretch of original text, starting at offset `base`, under edits that lie inside it.

    Corrected offsets count from the start of `text`. A range that cuts an edit is widened over it.
    """

    def __init__(self, original: str, edits: Iterable[Edit], base: int = 0) -> None:
        self._edits = sorted(edits)
        self._base = base
        local = (Edit(start - base, end - base, text) for start, end, text in self._edits)
        self.text = apply_edits(original, local if base else self._edits)

    @cached_property
    def _original(self) -> list[int]:
        """Every edit's start and end in turn, so that an odd position lies inside an edit."""
        return [offset for edit in self._edits for offset in edit[:2]]

    @cached_property
    def _corrected(self) -> list[int]:
        offsets, shift = [], -self._base
        for start, end, text in self._edits:
            offsets += [start + shift, start + shift + len(text)]
            shift += len(text) - (end - start)
        return offsets

    def to_corrected(self, start: int, end: int) -> Range:
        """Insertions at either end of the range are included."""
        first, last = bisect_left(self._original, start), bisect_right(self._original, end)
        ends = self._original, self._corrected, -self._base
        return _project(start, first, *ends, outward=-1), _project(end, last - 1, *ends, outward=0)

    def to_original(self, start: int, end: int) -> Range:
        """Deletions at either end of the range are left out."""
        first, last = bisect_right(self._corrected, start), bisect_left(self._corrected, end)
        ends = self._corrected, self._original, self._base
        start = _project(start, first - 1, *ends, outward=-1)
        end = _project(end, last, *ends, outward=0)
        return min(start, end), max(start, end)

    def widened(self, edits: Iterable[Edit]) -> Iterator[Edit]:
        """Edits to `text`, in order, grown to whole words and over the earlier edits they touch."""

        def grow(start: int, end: int) -> Range:
            words = word_bounds(self.text, start, end)
            return self.to_corrected(*self.to_original(*words)) if self._edits else words

        return _merged(self.text, edits, grow)


def _project(
    offset: int, nearest: int, source: list[int], target: list[int], shift: int, outward: int
) -> int:
    """`offset` moved from `source` to `target`; `nearest` is the boundary to use on a tie."""
    if 0 <= nearest < len(source) and source[nearest] == offset:
        return target[nearest]
    following = bisect_left(source, offset)
    if following % 2:
        return target[following + outward]
    return offset + (target[following - 1] - source[following - 1] if following else shift)


def _merged(text: str, edits: Iterable[Edit], grow: Callable[[int, int], Range]) -> Iterator[Edit]:
    left = right = done = -1
    written = ""
    for start, end, replacement in edits:
        low, high = (left, right) if end < right else grow(start, end)
        if low > right:
            if right >= 0:
                yield Edit(left, right, written + text[done:right])
            left = done = low
            written = ""
        written += text[done:start] + replacement
        done, right = end, max(right, high)
    if right >= 0:
        yield Edit(left, right, written + text[done:right])


def _in_word(text: str, offset: int) -> bool:
    char = text[offset]
    if char in "'’":
        return text[offset - 1 : offset].isalpha() and text[offset + 1 : offset + 2].isalpha()
    return char.isalnum() or unicodedata.combining(char) > 0


def word_bounds(text: str, start: int, end: int) -> Range:
    """The range, grown over the words that it cuts or abuts."""
    while start > 0 and _in_word(text, start - 1):
        start -= 1
    while end < len(text) and _in_word(text, end):
        end += 1
    return start, end


def differences(old: str, new: str) -> list[Edit]:
    """The smallest edits that turn `old` into `new`."""
    steps = Levenshtein.opcodes(old, new, score_hint=len(old) // 20)
    return [
        Edit(step.src_start, step.src_end, new[step.dest_start : step.dest_end])
        for step in steps
        if step.tag != "equal"
    ]


def word_differences(old: str, new: str) -> list[Edit]:
    return list(Offsets(old, ()).widened(differences(old, new)))


def counterpart(old: str, new: str, start: int, end: int) -> Range:
    """The part of `new` that corresponds to `old[start:end]`, letter by letter."""
    letters = [
        Edit(step.src_pos, step.src_pos + (step.tag != "insert"), "?" * (step.tag != "delete"))
        for step in Levenshtein.editops(old, new)
    ]
    return Offsets(old, letters).to_corrected(start, end)
