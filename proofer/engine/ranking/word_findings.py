"""From the probabilities of overlapping edges to rows of findings that do not overlap."""

import re

import numpy as np

from proofer.engine import config
from proofer.engine.arrays import (
    Array,
    expand,
    group_max,
    group_min,
    group_sum,
    offsets_of,
    records,
)
from proofer.engine.findings import Origin
from proofer.engine.index.book import BookIndex
from proofer.engine.index.replacements import typeset_all
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.table import (
    OPTION,
    ROW,
    Table,
)
from proofer.engine.text.tokens import Tokens, preceding

_LINE = re.compile(r"\S(?:[^\n\f]{0,200}\S)?(?!\S)")


def word_table(evidence: Evidence, chance: Array, keep: Array, slightest: float) -> Table:
    """`chance` is by edge, and `keep` by token. Doubts below `slightest` are left out."""
    return _Rows(evidence, chance, keep, slightest).table()


class _Rows:
    def __init__(self, evidence: Evidence, chance: Array, keep: Array, slightest: float) -> None:
        self.book, self.choices, self.slightest = evidence.book, evidence.choices, slightest
        edges, self.read_by = evidence.edges, evidence.read_by
        token, edge = edges.covered
        unchanging = group_sum(token, (chance * evidence.unchanging)[edge], len(keep))
        self.keep = np.minimum(keep + unchanging, 1)
        visible = (chance > slightest / 10) | (self.keep[edges.first] < 0.7)
        visible &= (self.choices.forms[edges.choice, 0] > 0) | (chance > config.SHOWN_DELETION)
        self.shown = np.flatnonzero(visible & ~edges.keeps & ~evidence.unchanging)
        self.edges, self.chance = edges[self.shown], chance[self.shown]

    def _sizes(self) -> Array:
        """By token: how many tokens its finding has, or 0 if it lies inside another's."""
        edges, chance = self.edges, self.chance
        alone = group_max(edges.first, chance * (edges.tokens == 1), len(self.keep), 0)
        needed = np.maximum(alone, config.SHOWN_JOIN * (1 - self.keep))
        token, edge = edges.covered
        joins = np.flatnonzero(
            (edges.tokens > 1) & (chance > group_max(edge, needed[token], len(edges), 0))
        )
        joins = joins[np.argsort(-chance[joins], kind="stable")]
        sizes = np.ones(len(self.keep), np.int64)
        for first, size in zip(edges.first[joins], edges.tokens[joins], strict=True):
            if (sizes[first : first + size] == 1).all():
                sizes[first], sizes[first + 1 : first + size] = size, 0
        return sizes

    def _rows(self) -> Array:
        tokens, sizes = self.book.tokens, self._sizes()
        first = np.flatnonzero(sizes)
        keep = group_min(np.cumsum(sizes > 0) - 1, self.keep, len(first), 1)
        start, end = tokens.start[first], tokens.end[first + sizes[first] - 1]
        rows = records(ROW, start, end, keep, first, sizes[first])
        doubtful: Array = rows[keep <= 1 - self.slightest]
        return doubtful

    def table(self) -> Table:
        book, edges, rows = self.book, self.edges, self._rows()
        bounds = offsets_of(edges.first, len(self.keep))
        low, high = bounds[rows["first"]], bounds[rows["first"] + rows["tokens"]]
        edge, row = expand(low, high - low)
        whole = edges.first[edge] == rows["first"][row]
        whole &= edges.tokens[edge] == rows["tokens"][row]
        order = np.lexsort((-self.chance[edge], row))
        order = order[(whole | (edges.tokens[edge] == 1))[order]]
        edge, row = edge[order], row[order]
        span = edges.span[edge]
        start, end = book.lattice.start[span], book.lattice.end[span]
        texts = np.array(typeset_all(book, span, self.choices.text[edges.choice[edge]]), object)

        # The best candidate decides whether the marks beside the word belong to the finding.
        best = np.flatnonzero(np.diff(row, prepend=-1))
        rows["start"][row[best]] = np.minimum(rows["start"][row[best]], start[best])
        rows["end"][row[best]] = np.maximum(rows["end"][row[best]], end[best])
        specks = row[best[texts[best] == ""]]
        _take_a_space(rows, specks[rows["tokens"][specks] == 1], book.tokens)

        row_start, row_end, text = rows["start"][row], rows["end"][row], book.tokens.text
        inside = (start >= row_start) & (end <= row_end)
        for place in np.flatnonzero(inside & (end - start < row_end - row_start)).tolist():
            before, after = text[row_start[place] : start[place]], text[end[place] : row_end[place]]
            around = before + texts[place] + after
            texts[place] = around if texts[place] else around.strip(" ")
        origin, shown = self.choices.origin[edges.choice[edge]], self.shown[edge]
        columns = row_start, texts, self.chance[edge], shown, origin, self.read_by[shown]
        return rows, records(OPTION, *columns)[inside]


def _take_a_space(rows: Array, specks: Array, tokens: Tokens) -> None:
    """A speck that stands alone takes one of its spaces with it."""
    start, end, space = rows["start"][specks], rows["end"][specks], ord(" ")
    after = (start == tokens.chunk_start[rows["first"][specks]]) & (
        tokens.code_points[end] == space
    )
    rows["end"][specks] += after
    free = start > preceding(rows["end"])[specks]
    rows["start"][specks] -= ~after & free & (tokens.code_points[start - 1] == space)


def unseen_table(book: BookIndex) -> Table:
    """What a reader did not find on the page, line by line: it may be invented, or repeated."""
    tokens, places = book.tokens, dict[int, int]()
    for start, end in sorted(span for reader in book.readers for span in reader.unseen):
        for line in _LINE.finditer(
            tokens.text, max(start, next(reversed(places.values()), 0)), end
        ):
            places[line.start()] = line.end()
    starts, ends = (np.fromiter(side, np.int64) for side in (places, places.values()))
    first = np.searchsorted(tokens.end, starts, "right")
    sizes = np.searchsorted(tokens.start, ends) - first
    starts, ends, first, sizes = (column[sizes > 0] for column in (starts, ends, first, sizes))
    chance, keep = config.UNSEEN_CHANCE, np.full(len(starts), 1 - config.UNSEEN_CHANCE)
    options = [(start, "", chance, -1, Origin.UNSEEN, 0) for start in starts.tolist()]
    return records(ROW, starts, ends, keep, first, sizes), np.array(options, OPTION)
