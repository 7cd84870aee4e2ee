"""From the probabilities of overlapping edges to findings that a person can read."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

import numpy as np

from proofer.engine.analysis import TYPICAL_SCORES, Analysis
from proofer.engine.arrays import Array, group_max, group_sum, offsets_of
from proofer.engine.candidates.punctuation import Repair, repairs
from proofer.engine.findings import Origin
from proofer.engine.languages import LOWER
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.guards import REACH, needs_a_person
from proofer.engine.text.tokens import numbered

_MOST_CANDIDATES = 9
_HALF = re.compile(r"\S+")
_DELETION_CHANCE = 0.1
_JOIN_CHANCE = 0.2  # from which several tokens are shown as one finding


class _Option(NamedTuple):
    text: str
    chance: float
    edge: int  # or -1, for punctuation between words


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
    rows = _with_repairs(rows, repairs(tokens.text, book.knowledge.model.gaps))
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

    listed = any_token(book.glossary["tags"][book.form] & LOWER > 0).tolist()
    guarded = [_is_guarded(tokens.text, *entry) for entry in zip(rows, listed, strict=True)]
    return Analysis(
        document=document,
        start=start - tokens.document_starts[document],
        end=end - tokens.document_starts[document],
        group=group,
        real_word=~any_token(~book.sound),
        guarded=any_token(book.glossary["number"][book.form]) | np.array(guarded, np.bool_),
        texts=texts,
        first_candidate=first_candidate,
        replacements=[option.text for option in options],
        origin=np.where(
            edge < 0,
            Origin.MARK | Origin.MEMORY,
            evidence.choices.origin[evidence.edges.choice[edge]],
        ).astype(np.int16),
        scores=np.where(edge[:, None] < 0, TYPICAL_SCORES, evidence.named_scores(edge)).astype(
            np.float16
        ),
        chance=np.array([option.chance for option in options], np.float32),
        keep=np.array([row.keep for row in rows], np.float32),
        best=np.where(np.diff(first_candidate) > 0, first_candidate[:-1], -1),
        word_count=len(tokens),
    )


def _is_guarded(text: str, row: _Row, listed: bool) -> bool:
    before, after = text[max(row.start - REACH, 0) : row.start], text[row.end : row.end + REACH]
    original = text[row.start : row.end]
    return any(
        needs_a_person(before, original, after, best.text, listed) for best in row.options[:1]
    )


def _with_repairs(rows: list[_Row], found: Iterable[Repair]) -> list[_Row]:
    """Add the repairs of punctuation. Each displaces lesser doubts, and yields to greater ones."""
    ends, displaced, added = [row.end for row in rows], set[int](), []
    for start, end, text, chance, keep in found:
        low = high = bisect_right(ends, start)
        while high < len(rows) and rows[high].start < end:
            high += 1
        if all(row.keep > 1 - chance for row in rows[low:high]):
            displaced.update(range(low, high))
            added.append(_Row(start, end, keep, [_Option(text, chance, -1)], 0, 0))
    kept = [row for place, row in enumerate(rows) if place not in displaced]
    return sorted(kept + added, key=lambda row: row.start)


class _Summary:
    def __init__(self, evidence: Evidence, chance: Array, keep: Array, slightest: float) -> None:
        self.book, self.edges, self.text = evidence.book, evidence.edges, evidence.book.tokens.text
        self.choices, self.chance = evidence.choices, chance
        self.slightest = slightest
        token, edge = self.edges.covered()
        unchanging = group_sum(token, (chance * evidence.unchanging)[edge], len(keep))
        self.keep = np.minimum(keep + unchanging, 1)
        visible = (chance > slightest / 10) | (self.keep[self.edges.first] < 0.7)
        # Enter takes the first candidate, which should never be an unlikely deletion.
        visible &= (self.choices.forms[self.edges.choice, 0] > 0) | (chance > _DELETION_CHANCE)
        shown = np.flatnonzero(visible & ~self.edges.keeps & ~evidence.unchanging)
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
        keep = -group_max(np.cumsum(sizes > 0) - 1, -self.keep, int(np.count_nonzero(sizes)), -1)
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
        options = []
        for place in places:
            edge, _, edge_start, edge_end, chance = entries[place]
            replacement = self.replacements[place]
            if edge_start < start or edge_end > end:
                continue
            if (edge_start, edge_end) != (start, end):
                around = text[start:edge_start] + replacement + text[edge_end:end]
                replacement = around if replacement else around.strip(" ")
            options.append(_Option(replacement, chance, edge))
        return _Row(start, end, *_merged(options, text[start:end], keep), first, size)

    def _with_a_space(self, token: int, start: int, end: int, done: int) -> tuple[int, int]:
        """A speck that stands alone takes one of its spaces with it."""
        tokens = self.book.tokens
        if start == tokens.chunk_start[token] and self.text[end : end + 1] == " ":
            return start, end + 1
        if start > done and self.text[start - 1] == " ":
            return start - 1, end
        return start, end

    def _halves(self, row: _Row) -> Iterator[_Row]:
        """A word broken across files is judged whole and repaired in each."""
        halves = list(_HALF.finditer(self.text, row.start, row.end))
        divided = [(option, _HALF.findall(option.text)) for option in row.options]
        for place, half in enumerate(halves):
            options = (
                option._replace(text=texts[place])
                for option, texts in divided
                if len(texts) == len(halves)
            )
            keep, ranked = _merged(options, half[0], row.keep)
            yield _Row(*half.span(), keep, ranked, row.first, row.tokens)


def _merged(options: Iterable[_Option], original: str, keep: float) -> tuple[float, list[_Option]]:
    """Pool the options that write the same text. Those that change nothing count as keeping."""
    pooled: dict[str, _Option] = {}
    left = 1 - keep
    for text, chance, edge in options:
        chance = min(chance, left)
        left -= chance
        if text == original:
            keep += chance
        elif text in pooled:
            pooled[text] = pooled[text]._replace(chance=pooled[text].chance + chance)
        else:
            pooled[text] = _Option(text, chance, edge)
    return keep, sorted(pooled.values(), key=attrgetter("chance"), reverse=True)[:_MOST_CANDIDATES]
