"""From the probabilities of overlapping edges to findings that a person can read."""

import re
from collections.abc import Iterable

import numpy as np

from proofer.engine.analysis import TYPICAL_SCORES, Analysis
from proofer.engine.arrays import (
    Array,
    expand,
    group_max,
    group_min,
    group_sum,
    offsets_of,
    records,
)
from proofer.engine.candidates.punctuation import Repair, repairs
from proofer.engine.findings import Origin
from proofer.engine.languages import LOWER
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.guards import needs_a_person
from proofer.engine.strings import numbered
from proofer.engine.text.tokens import Tokens, preceding

_MOST_CANDIDATES = 9
_HALF = re.compile(r"\S+")
_DELETION_CHANCE = 0.1
_JOIN_CHANCE = 0.2  # from which several tokens are shown as one finding

_ROW = np.dtype(
    [
        ("start", np.int64),
        ("end", np.int64),
        ("keep", np.float64),
        ("first", np.int64),
        ("tokens", np.int64),
    ]
)
_OPTION = np.dtype(
    [
        ("start", np.int64),  # its row's
        ("text", object),
        ("chance", np.float64),
        ("edge", np.int64),  # or -1, for punctuation between words
    ]
)

Table = tuple[Array, Array]
"""Rows and their options, both in reading order. A row's likeliest option comes first."""


def summarise(evidence: Evidence, chance: Array, keep: Array, slightest: float = 0.01) -> Analysis:
    """`chance` is by edge, and `keep` by token. Doubts below `slightest` are left out."""
    book, tokens = evidence.book, evidence.book.tokens
    table = _Summary(evidence, chance, keep, slightest).table()
    table = _pooled(_in_halves(table, tokens), tokens.text)
    rows, options = _with_repairs(table, repairs(tokens.text, book.knowledge.model.gaps))
    first_candidate = np.searchsorted(options["start"], np.append(rows["start"], len(tokens.text)))
    best = np.where(np.diff(first_candidate) > 0, first_candidate[:-1], -1)
    texts, group = numbered(_texts_of(rows, tokens.text))
    document, edge = tokens.document_at(rows["start"]), options["edge"]

    def any_token(by_word: Array) -> Array:
        sums = np.concatenate([[0], np.cumsum(by_word[tokens.word])])
        found: Array = sums[rows["first"] + rows["tokens"]] > sums[rows["first"]]
        return found

    curable, guarded = best >= 0, any_token(book.glossary["number"][book.form])
    listed = any_token(book.glossary["tags"][book.form] & LOWER > 0)
    cures = (
        rows["start"][curable],
        rows["end"][curable],
        options["text"][best[curable]],
        listed[curable],
    )
    guarded[curable] |= np.array(
        [
            needs_a_person(tokens.text, *cure)
            for cure in zip(*(c.tolist() for c in cures), strict=True)
        ],
        np.bool_,
    )
    origin = evidence.choices.origin[evidence.edges.choice[edge]]
    scores = evidence.named_scores(edge)
    return Analysis(
        document=document,
        start=rows["start"] - tokens.document_starts[document],
        end=rows["end"] - tokens.document_starts[document],
        group=group,
        real_word=~any_token(~book.sound),
        guarded=guarded,
        texts=texts,
        first_candidate=first_candidate,
        replacements=options["text"].tolist(),
        origin=np.where(edge < 0, Origin.MARK | Origin.MEMORY, origin).astype(np.int16),
        scores=np.where(edge[:, None] < 0, TYPICAL_SCORES, scores).astype(np.float16),
        chance=options["chance"].astype(np.float32),
        keep=rows["keep"].astype(np.float32),
        best=best,
        word_count=len(tokens),
    )


class _Summary:
    def __init__(self, evidence: Evidence, chance: Array, keep: Array, slightest: float) -> None:
        self.book, self.choices, self.slightest = evidence.book, evidence.choices, slightest
        edges = evidence.edges
        token, edge = edges.covered
        unchanging = group_sum(token, (chance * evidence.unchanging)[edge], len(keep))
        self.keep = np.minimum(keep + unchanging, 1)
        visible = (chance > slightest / 10) | (self.keep[edges.first] < 0.7)
        # Enter takes the first candidate, which should never be an unlikely deletion.
        visible &= (self.choices.forms[edges.choice, 0] > 0) | (chance > _DELETION_CHANCE)
        self.shown = np.flatnonzero(visible & ~edges.keeps & ~evidence.unchanging)
        self.edges, self.chance = edges[self.shown], chance[self.shown]

    def _sizes(self) -> Array:
        """By token: how many tokens its finding has, or 0 if it lies inside another's."""
        edges, chance = self.edges, self.chance
        alone = group_max(edges.first, chance * (edges.tokens == 1), len(self.keep), 0)
        needed = np.maximum(alone, _JOIN_CHANCE * (1 - self.keep))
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
        rows = records(_ROW, start, end, keep, first, sizes[first])
        doubtful: Array = rows[keep <= 1 - self.slightest]
        return doubtful

    def table(self) -> Table:
        book, edges, rows = self.book, self.edges, self._rows()
        bounds = offsets_of(edges.first, len(self.keep))
        low, high = bounds[rows["first"]], bounds[rows["first"] + rows["tokens"]]
        edge, row = expand(low, high - low)
        whole = (edges.first[edge] == rows["first"][row]) & (
            edges.tokens[edge] == rows["tokens"][row]
        )
        order = np.lexsort((-self.chance[edge], row))
        order = order[(whole | (edges.tokens[edge] == 1))[order]]
        edge, row = edge[order], row[order]
        span = edges.span[edge]
        start, end = book.lattice.start[span], book.lattice.end[span]
        texts = np.array(book.typeset_all(span, self.choices.text[edges.choice[edge]]), object)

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
        return rows, records(_OPTION, row_start, texts, self.chance[edge], self.shown[edge])[inside]


def _take_a_space(rows: Array, specks: Array, tokens: Tokens) -> None:
    """A speck that stands alone takes one of its spaces with it."""
    start, end, space = rows["start"][specks], rows["end"][specks], ord(" ")
    after = (start == tokens.chunk_start[rows["first"][specks]]) & (
        tokens.code_points[end] == space
    )
    rows["end"][specks] += after
    free = start > preceding(rows["end"])[specks]
    rows["start"][specks] -= ~after & free & (tokens.code_points[start - 1] == space)


def _texts_of(rows: Array, text: str) -> list[str]:
    return [text[start:end] for start, end in rows[["start", "end"]].tolist()]


def _exchanged(
    table: Table, dropped: Array, new_rows: list[object], new_options: list[object]
) -> Table:
    """Without the `dropped` rows, and with some new ones in their places."""
    rows, options = table
    if not new_rows:
        return table
    options = options[~np.isin(options["start"], rows["start"][dropped])]
    options = np.append(options, np.array(new_options, _OPTION))
    rows = np.append(rows[~dropped], np.array(new_rows, _ROW))
    return rows[np.argsort(rows["start"])], options[np.argsort(options["start"], kind="stable")]


def _in_halves(table: Table, tokens: Tokens) -> Table:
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


def _pooled(table: Table, text: str) -> Table:
    """Pool the options that write the same text. Those that change nothing count as keeping."""
    rows, options = table
    row = np.searchsorted(rows["start"], options["start"])
    # The options of a row with several tokens may overlap, and so add up to more than its doubt.
    before = np.cumsum(options["chance"]) - options["chance"]
    left = 1 - rows["keep"][row] - (before - before[np.searchsorted(row, row)])
    chance = np.minimum(options["chance"], np.maximum(left, 0))
    same = options["text"] == np.array(_texts_of(rows, text), object)[row]
    rows["keep"] += group_sum(row, chance * same, len(rows))

    keys = row * len(options) + numbered(options["text"].tolist())[1]
    _, first, pool = np.unique(keys, return_index=True, return_inverse=True)
    options["chance"][first] = group_sum(pool, chance, len(first))
    first = np.sort(first[~same[first]])
    ranked = first[np.lexsort((-options["chance"][first], row[first]))]
    place = np.arange(len(ranked)) - np.searchsorted(row[ranked], row[ranked])
    return rows, options[ranked[place < _MOST_CANDIDATES]]


def _with_repairs(table: Table, found: Iterable[Repair]) -> Table:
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
