"""What may have been printed in a gap: a mark less, a look-alike, other spacing, or a reader's."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from proofer.engine.arrays import Array, Columns, expand
from proofer.engine.index.book import BookIndex
from proofer.engine.marks.gaps import Gaps, marks_in, outline

_MOST_MARKS = 5
_LONGEST_GAP, _LONGEST_ADDITION = 60, 120  # characters
_LOOK_ALIKES = [
    (re.compile(read), printed)
    for read, printed in [
        (r"(?<!\.)\.(?!\.)", ","),
        (",", "."),
        (";", ","),
        (";", ":"),
        (":", ";"),
        (":", "."),
        (r"(?<=\s)['’](?=\s)", "?"),
        (r"\$", "§"),
        (r"(?<!\.)\.\.(?!\.)", "..."),
        (r"‘['‘’]|'‘", "“"),
        (r"’['‘’]|'’", "”"),
        ("''", '"'),
        (r"(?:(?<=\s)|^),,", "„"),
    ]
]


@dataclass(frozen=True)
class GapChoices(Columns):
    """Sorted by gap. A gap's first row is the gap as it stands."""

    gap: Array
    change: Array  # its place among the distinct pairs of read and proposed text
    read_by: Array  # a bit for each reader that has these marks


def propose(
    book: BookIndex, gaps: Gaps, open_gaps: Array
) -> tuple[GapChoices, list[tuple[str, str]]]:
    """The choices for those of the `open_gaps` that have any, and the distinct changes."""
    memory: dict[str, Counter[str]] = defaultdict(Counter)
    for (read, printed), count in book.knowledge.model.gaps.items():
        memory[read][printed] = count
    by_type = [
        dict.fromkeys([read, *_changes(read, gaps), *dict(memory[read].most_common(2))])
        for read in gaps.texts
    ]
    pairs = (
        (read, text) for read, texts in zip(gaps.texts, by_type, strict=True) for text in texts
    )
    changes = {change: number for number, change in enumerate(pairs)}
    sizes = np.fromiter(map(len, by_type), np.int64)

    # Odd marks on a word may be its letters, so they are left to the word unless a reader differs.
    odd = np.append(book.tokens.oddness > 0, False)
    ordinary = open_gaps & ~odd[gaps.before] & ~odd[gaps.after] & (sizes[gaps.type] > 1)
    rows = np.flatnonzero(ordinary)
    change, place = expand((np.cumsum(sizes) - sizes)[gaps.type[rows]], sizes[gaps.type[rows]])

    read_at, proposed, bits = [], [], []
    row_before = (
        dict(zip(gaps.after[open_gaps].tolist(), np.flatnonzero(open_gaps).tolist(), strict=True))
        if book.readers
        else {}
    )
    for bit, reader in enumerate(book.readers):
        for token, theirs in reader.gaps.items():
            if (row := row_before.get(token)) is None or len(theirs) > _LONGEST_ADDITION:
                continue
            read = gaps.texts[gaps.type[row]]
            if marks_in(theirs) != marks_in(read):
                alike = (
                    text for text in by_type[gaps.type[row]] if marks_in(text) == marks_in(theirs)
                )
                text = next(alike, None) or gaps.styled(theirs, read)
                read_at += [row, row]
                proposed += [changes[read, read], changes.setdefault((read, text), len(changes))]
                bits += [0, 1 << bit]
    change = np.append(change, np.array(proposed, np.int64))
    gap = np.append(rows[place], np.array(read_at, np.int64))
    keys, choice = np.unique(gap * len(changes) + change, return_inverse=True)
    read_by = np.zeros(len(keys), np.int64)
    np.bitwise_or.at(read_by, choice[len(place) :], np.array(bits, np.int64))
    return GapChoices(*np.divmod(keys, len(changes)), read_by), list(changes)


def _changes(read: str, gaps: Gaps) -> Iterator[str]:
    marks = [mark.start() for mark in re.finditer(r"\S", read)]
    if not 0 < len(marks) <= _MOST_MARKS or len(read) > _LONGEST_GAP:
        return
    for place in marks:
        yield _without(read, place)
    if len(marks) > 1:
        yield gaps.styled(" ", read)
    for pattern, printed in _LOOK_ALIKES:
        if (text := pattern.sub(printed, read, 1)) != read:
            yield gaps.styled(text, read) if marks_in(text) in ".,;:?" else text
    # Spacing is the book's own affair, so only what breaks its habit is doubted.
    usual = gaps.styled(read, read)
    if marks_in(read) in ".,;:!?" and outline(usual) != outline(read):
        own, habit = gaps.counts[outline(read)], gaps.counts[outline(usual)]
        if habit >= 3 * own or (own == 1 and marks_in(read) in ".,"):
            yield usual


def _without(gap: str, place: int) -> str:
    """A mark that stood between spaces takes one along, and words never run together."""
    before, after = gap[:place], gap[place + 1 :]
    if before[-1:].isspace() and after.startswith(" "):
        after = after[1:]
    elif before.endswith(" ") and after[:1].isspace():
        before = before[:-1]
    return before + after or " "
