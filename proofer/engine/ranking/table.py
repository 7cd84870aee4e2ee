"""Findings on their way to an analysis: rows of text, each with the options for replacing it."""

import re

import numpy as np

from proofer.engine.arrays import Array, group_sum
from proofer.engine.index.book import BookIndex
from proofer.engine.strings import numbered

_MOST_CANDIDATES = 9
_HALF = re.compile(r"\S+")

ROW = np.dtype(
    [
        ("start", np.int64),
        ("end", np.int64),
        ("keep", np.float64),
        ("first", np.int64),
        ("tokens", np.int64),  # none for a gap, which follows the token `first`
    ]
)
OPTION = np.dtype(
    [
        ("start", np.int64),  # its row's
        ("text", object),
        ("chance", np.float64),
        ("edge", np.int64),  # or -1, for a gap between words
        ("origin", np.int64),
        ("read_by", np.int64),
    ]
)

Table = tuple[Array, Array]
"""Rows and their options, both in reading order. A row's likeliest option comes first."""


def texts_of(rows: Array, text: str) -> list[str]:
    return [text[start:end] for start, end in rows[["start", "end"]].tolist()]


def _exchanged(table: Table, dropped: Array, new_rows: Array, new_options: Array) -> Table:
    """Without the `dropped` rows, and with some new ones in their places."""
    rows, options = table
    if not len(new_rows) and not dropped.any():
        return table
    options = options[~np.isin(options["start"], rows["start"][dropped])]
    options = np.append(options, new_options)
    rows = np.append(rows[~dropped], new_rows)
    return rows[np.argsort(rows["start"])], options[np.argsort(options["start"], kind="stable")]


def in_halves(table: Table, book: BookIndex) -> Table:
    """A word broken across files or hidden text is judged whole and repaired on either side."""
    (rows, options), tokens = table, book.tokens
    joints = tokens.document_starts - 1
    across = joints.searchsorted(rows["end"]) > joints.searchsorted(rows["start"])
    across |= book.hidden.count_within(rows["start"], rows["end"]) > 0
    new_rows, new_options = [], []
    for start, end, *rest in rows[across].tolist():
        halves = list(_HALF.finditer(tokens.text, start, end))
        new_rows += [(*half.span(), *rest) for half in halves]
        low, high = options["start"].searchsorted([start, start + 1])
        for _, text, *others in options[low:high].tolist():
            if len(texts := _HALF.findall(text)) == len(halves):
                pairs = zip(halves, texts, strict=True)
                new_options += [(half.start(), part, *others) for half, part in pairs]
    return _exchanged(table, across, np.array(new_rows, ROW), np.array(new_options, OPTION))


def pooled(table: Table, text: str) -> Table:
    """Pool the options that write the same text. Those that change nothing count as keeping."""
    rows, options = table
    row = np.searchsorted(rows["start"], options["start"])
    # The options of a row with several tokens may overlap, and so add up to more than its doubt.
    before = np.cumsum(options["chance"]) - options["chance"]
    left = 1 - rows["keep"][row] - (before - before[np.searchsorted(row, row)])
    chance = np.minimum(options["chance"], np.maximum(left, 0))
    same = options["text"] == np.array(texts_of(rows, text), object)[row]
    rows["keep"] += group_sum(row, chance * same, len(rows))

    keys = row * len(options) + numbered(options["text"].tolist())[1]
    _, first, pool = np.unique(keys, return_index=True, return_inverse=True)
    options["chance"][first] = group_sum(pool, chance, len(first))
    first = np.sort(first[~same[first]])
    ranked = first[np.lexsort((-options["chance"][first], row[first]))]
    place = np.arange(len(ranked)) - np.searchsorted(row[ranked], row[ranked])
    return rows, options[ranked[place < _MOST_CANDIDATES]]


def merged(table: Table, more: Table) -> Table:
    """Each further row displaces lesser doubts that overlap it, and yields to greater ones."""
    starts, ends, keeps = (table[0][name].copy() for name in ("start", "end", "keep"))
    (rows, options), displaced = more, np.zeros(len(starts), np.bool_)
    stays = np.zeros(len(rows), np.bool_)
    for row, (start, end, keep, *_) in enumerate(rows.tolist()):
        overlapped = slice(ends.searchsorted(start, "right"), starts.searchsorted(end))
        if (keeps[overlapped] > keep).all():
            stays[row] = displaced[overlapped] = True
    options = options[np.isin(options["start"], rows["start"][stays])]
    return _exchanged(table, displaced, rows[stays], options)
