"""Findings on their way to an analysis: rows of text, each with the options for replacing it."""

import re
from collections.abc import Iterable

import numpy as np

from proofer.engine.arrays import Array, group_sum
from proofer.engine.ranking.punctuation import Repair
from proofer.engine.strings import numbered
from proofer.engine.text.tokens import Tokens

_MOST_CANDIDATES = 9
_HALF = re.compile(r"\S+")

ROW = np.dtype(
    [
        ("start", np.int64),
        ("end", np.int64),
        ("keep", np.float64),
        ("first", np.int64),
        ("tokens", np.int64),
    ]
)
OPTION = np.dtype(
    [
        ("start", np.int64),  # its row's
        ("text", object),
        ("chance", np.float64),
        ("edge", np.int64),  # or -1, for punctuation between words
    ]
)

Table = tuple[Array, Array]
"""Rows and their options, both in reading order. A row's likeliest option comes first."""


def texts_of(rows: Array, text: str) -> list[str]:
    return [text[start:end] for start, end in rows[["start", "end"]].tolist()]


def _exchanged(
    table: Table, dropped: Array, new_rows: list[object], new_options: list[object]
) -> Table:
    """Without the `dropped` rows, and with some new ones in their places."""
    rows, options = table
    if not new_rows:
        return table
    options = options[~np.isin(options["start"], rows["start"][dropped])]
    options = np.append(options, np.array(new_options, OPTION))
    rows = np.append(rows[~dropped], np.array(new_rows, ROW))
    return rows[np.argsort(rows["start"])], options[np.argsort(options["start"], kind="stable")]


def in_halves(table: Table, tokens: Tokens) -> Table:
    """A word broken across files is judged whole and repaired in each."""
    rows, options = table
    across = tokens.document_at(rows["start"]) != tokens.document_at(rows["end"] - 1)
    new_rows, new_options = list[object](), list[object]()
    for start, end, *rest in rows[across].tolist():
        halves = list(_HALF.finditer(tokens.text, start, end))
        new_rows += [(*half.span(), *rest) for half in halves]
        for _, text, chance, edge in options[options["start"] == start].tolist():
            if len(texts := _HALF.findall(text)) == len(halves):
                pairs = zip(halves, texts, strict=True)
                new_options += [(half.start(), part, chance, edge) for half, part in pairs]
    return _exchanged(table, across, new_rows, new_options)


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


def with_repairs(table: Table, found: Iterable[Repair]) -> Table:
    """Add the repairs of punctuation. Each displaces lesser doubts, and yields to greater ones."""
    starts, ends, keeps = (table[0][name].copy() for name in ("start", "end", "keep"))
    displaced, new_rows, new_options = (
        np.zeros(len(starts), np.bool_),
        list[object](),
        list[object](),
    )
    for start, end, text, chance, keep in found:
        overlapped = slice(ends.searchsorted(start, "right"), starts.searchsorted(end))
        if (keeps[overlapped] > 1 - chance).all():
            displaced[overlapped] = True
            new_rows.append((start, end, keep, 0, 0))
            new_options.append((start, text, chance, -1))
    return _exchanged(table, displaced, new_rows, new_options)
