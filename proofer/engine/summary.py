"""From the probabilities of overlapping edges to findings that a person can read."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from proofer.engine.analysis import Analysis
from proofer.engine.arrays import Array, group_max, group_sum, offsets_of
from proofer.engine.features import Evidence
from proofer.engine.tokens import numbered

_MOST_CANDIDATES = 9
_JOIN_CHANCE = 0.2  # from which several tokens are shown as one finding


class _Option(NamedTuple):
    text: str
    chance: float
    edge: int


class _Row(NamedTuple):
    start: int
    end: int
    keep: float
    options: list[_Option]
    first: int
    tokens: int


def summarise(evidence: Evidence, chance: Array, keep: Array, slightest: float = 0.01) -> Analysis:
    """`chance` is by edge, and `keep` by token. Doubts below `slightest` are left out."""
    book, tokens = evidence.book, evidence.book.tokens
    rows = list(_Summary(evidence, chance, keep, slightest).rows())
    start, end, first, size = (
        np.array([getattr(row, name) for row in rows], np.int64)
        for name in ("start", "end", "first", "tokens")
    )
    options = [option for row in rows for option in row.options]
    edge = np.array([option.edge for option in options], np.int64)
    first_candidate = np.cumsum([0, *(len(row.options) for row in rows)])
    texts, group = numbered([tokens.text[row.start : row.end] for row in rows])
    document = tokens.document_at(start)

    def any_token(by_word: Array) -> Array:
        sums = np.concatenate([[0], np.cumsum(by_word[tokens.word])])
        found: Array = sums[first + size] > sums[first]
        return found

    return Analysis(
        document=document,
        start=start - tokens.document_starts[document],
        end=end - tokens.document_starts[document],
        group=group,
        real_word=~any_token(~book.sound),
        number=any_token(book.glossary["number"][book.form]),
        texts=texts,
        first_candidate=first_candidate,
        replacements=[option.text for option in options],
        origin=evidence.choices.origin[evidence.edges.choice[edge]].astype(np.int16),
        scores=evidence.named_scores(edge).astype(np.float16),
        chance=np.array([option.chance for option in options], np.float32),
        keep=np.array([row.keep for row in rows], np.float32),
        best=np.where(np.diff(first_candidate) > 0, first_candidate[:-1], -1),
        word_count=len(tokens),
    )


class _Summary:
    def __init__(self, evidence: Evidence, chance: Array, keep: Array, slightest: float) -> None:
        self.book, self.edges, self.text = evidence.book, evidence.edges, evidence.book.tokens.text
        self.choices, self.chance = evidence.choices, chance
        self.slightest = slightest
        token, edge = self.edges.covered()
        unchanging = group_sum(token, (chance * evidence.unchanging)[edge], len(keep))
        self.keep = np.minimum(keep + unchanging, 1)
        shown = np.flatnonzero((chance > slightest / 10) & ~self.edges.keeps & ~evidence.unchanging)
        self.shown = shown[np.lexsort((-chance[shown], self.edges.first[shown]))]
        self.bounds = offsets_of(self.edges.first[self.shown], len(keep)).tolist()
        span = self.edges.span[self.shown]
        columns = (
            self.shown,
            self.edges.tokens[self.shown],
            self.book.lattice.start[span],
            self.book.lattice.end[span],
            chance[self.shown],
        )
        self.entries = list(zip(*(column.tolist() for column in columns), strict=True))
        self.replacements = self.book.typeset_all(
            span, self.choices.text, self.edges.choice[self.shown]
        )

    def _sizes(self) -> Array:
        """By token: how many tokens its finding has, or 0 if it lies inside another's."""
        edges, chance, shown = self.edges, self.chance, self.shown
        single = shown[edges.tokens[shown] == 1]
        alone = group_max(edges.first[single], chance[single], len(self.keep), 0)
        sizes = np.ones(len(self.keep), np.int64)
        joins = shown[edges.tokens[shown] > 1]
        for edge in joins[np.argsort(-chance[joins], kind="stable")].tolist():
            covered = slice(edges.first[edge], edges.first[edge] + edges.tokens[edge])
            doubt = 1 - self.keep[covered].min()
            likely = chance[edge] > max(alone[covered].max(), _JOIN_CHANCE * doubt)
            if likely and (sizes[covered] == 1).all():
                sizes[covered] = 0
                sizes[edges.first[edge]] = edges.tokens[edge]
        return sizes

    def rows(self) -> Iterator[_Row]:
        tokens, sizes = self.book.tokens, self._sizes()
        keep = -group_max(np.cumsum(sizes > 0) - 1, -self.keep, np.count_nonzero(sizes), -1)
        firsts, doubtful = np.flatnonzero(sizes), keep <= 1 - self.slightest
        firsts, keep = firsts[doubtful], keep[doubtful]
        starts, ends = tokens.start[firsts], tokens.end[firsts + sizes[firsts] - 1]
        crosses = tokens.document_at(starts) != tokens.document_at(ends - 1)
        done = 0
        columns = (firsts, sizes[firsts], starts, ends, keep, crosses)
        for first, size, start, end, kept, across in zip(
            *(c.tolist() for c in columns), strict=True
        ):
            row = self._row(first, size, start, end, kept, done)
            done = row.end
            yield from self._halves(row) if across else [row]

    def _row(self, first: int, size: int, start: int, end: int, keep: float, done: int) -> _Row:
        text, entries = self.text, self.entries
        places = [
            place
            for place in range(self.bounds[first], self.bounds[first + size])
            if entries[place][1] == 1
            or (entries[place][1] == size and place < self.bounds[first + 1])
        ]
        if size > 1:
            places.sort(key=lambda place: -entries[place][4])
        if places:
            # The best candidate decides whether the marks beside the word belong to the finding.
            _, _, best_start, best_end, _ = entries[places[0]]
            start, end = min(start, best_start), max(end, best_end)
            if not self.replacements[places[0]] and size == 1:
                start, end = self._with_a_space(first, start, end, done)
        options: dict[str, _Option] = {}
        original, spent = text[start:end], keep
        for place in places:
            edge, _, edge_start, edge_end, chance = entries[place]
            replacement = self.replacements[place]
            if edge_start < start or edge_end > end:
                continue
            if (edge_start, edge_end) != (start, end):
                around = text[start:edge_start] + replacement + text[edge_end:end]
                replacement = around if replacement else around.strip(" ")
            chance = min(chance, 1 - spent)
            spent += chance
            if replacement == original:
                keep += chance
            elif replacement in options:
                options[replacement] = options[replacement]._replace(
                    chance=options[replacement].chance + chance
                )
            else:
                options[replacement] = _Option(replacement, chance, edge)
        ranked = sorted(options.values(), key=lambda option: -option.chance)[:_MOST_CANDIDATES]
        return _Row(start, end, keep, ranked, first, size)

    def _with_a_space(self, token: int, start: int, end: int, done: int) -> tuple[int, int]:
        """A speck that stands alone takes one of its spaces with it."""
        tokens = self.book.tokens
        if start == tokens.chunk_start[token] and self.text[end : end + 1] == " ":
            return start, end + 1
        if start > done and self.text[start - 1] == " ":
            return start - 1, end
        return start, end

    def _halves(self, row: _Row) -> Iterator[_Row]:
        """A word broken across two files is judged whole and repaired in each."""
        pieces = _GAP.split(self.text[row.start : row.end], 1)
        bounds = (row.start, row.start + len(pieces[0])), (row.end - len(pieces[1]), row.end)
        for half, (start, end) in enumerate(bounds):
            chances: dict[str, _Option] = {}
            for option in row.options:
                text = _GAP.split(option.text, 1)[half]
                earlier = chances.get(text, option._replace(text=text, chance=0))
                chances[text] = earlier._replace(chance=earlier.chance + option.chance)
            unchanged = chances.pop(pieces[half], None)
            ranked = sorted(chances.values(), key=lambda option: -option.chance)
            keep = row.keep + (unchanged.chance if unchanged else 0)
            yield _Row(start, end, keep, ranked, row.first, row.tokens)


_GAP = re.compile(r"\s+")
