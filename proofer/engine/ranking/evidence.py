"""All that has been gathered about a book's edges, and the comparisons between them."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, compress, repeat
from operator import eq

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from proofer.engine import config
from proofer.engine.arrays import Array, group_max, group_min, group_sum, moving_mean, rank_within
from proofer.engine.channel.calibration import Calibration
from proofer.engine.channel.confusions import misread_parts
from proofer.engine.decoding.decoder import Context
from proofer.engine.decoding.edges import Edges
from proofer.engine.decoding.weighing import Weights
from proofer.engine.index.book import BookIndex
from proofer.engine.index.lattice import Kind
from proofer.engine.index.replacements import typeset_all
from proofer.engine.ranking.agreement import Agreement, agreement_of
from proofer.engine.ranking.scores import named_scores
from proofer.engine.sources.choices import Choices
from proofer.engine.strings import picked, where_true


@dataclass(frozen=True)
class Evidence:
    book: BookIndex
    calibration: Calibration
    answers: Mapping[int, str]
    choices: Choices
    weights: Weights
    edges: Edges
    context: Context
    fits: Array  # [edge, 6], from the decoder

    def named_scores(self, chosen: Array) -> Array:
        """The SCORES of the `chosen` edges, each from 0 to 1."""
        choice, weights = self.edges.choice[chosen], self.weights
        length = self.book.lattice.packed.lengths[self.choices.type[choice]]
        return named_scores(
            length,
            self.distances(self.choices[choice]),
            weights.word_costs[choice].sum(axis=1),
            weights.misreading_cost[choice],
            self.fits[chosen, :2].sum(axis=1),
            np.where(self.read_by[chosen] > 0, np.inf, self.closer[chosen]),
        )

    @cached_property
    def scored(self) -> Array:
        """The edges worth the ranker's time. A plainly right word has none."""
        book, edges = self.book, self.edges
        placed = edges.origin > 0
        rivals = ~edges.keeps & ~(self.unchanging & (edges.kind == Kind.MERGE))
        rivals &= (
            ~book.words.plausible[book.tokens.word[edges.first]]
            | (self.gain > -config.SCORING_MARGIN)
            | placed
            | (self.lead > -config.SCORING_MARGIN / 2)
        )
        token, edge = edges.covered
        doubted = group_sum(token, rivals[edge], len(self.keep)) > 0
        doubted |= ~book.words.plausible[book.tokens.word] | book.disputed
        doubted |= book.words.number[book.tokens.word]
        doubted |= (book.confidence < 0.8) | (book.tokens.oddness > 0)
        doubted &= ~book.bare_marks[book.tokens.word]
        return np.flatnonzero((rivals | edges.keeps) & doubted[edges.first])

    @cached_property
    def keep(self) -> Array:
        """By token: the edge that keeps it."""
        return np.flatnonzero(self.edges.keeps)

    @cached_property
    def wrong(self) -> Array:
        """By token: the noisy channel's belief that it is misread."""
        wrong: Array = 1 - self.weights.posterior[self.edges.choice[self.keep]]
        return wrong

    @cached_property
    def unchanging(self) -> Array:
        """The edges that only find a word whole where the print divides it, and alter nothing."""
        edges, book = self.edges, self.book
        as_read = self.choices.as_read[edges.choice]
        unchanging: Array = (edges.kind == Kind.LINE_JOIN) & as_read & book.lattice.hyphenless
        broken = book.tokens.broken[edges.first] & (edges.kind == Kind.TOKEN) & ~as_read
        asked = np.flatnonzero(broken | ((edges.kind == Kind.MERGE) & ~as_read))
        asked = asked[~where_true(str.isalpha, self.choices.text[edges.choice[asked]])]
        spans, text = edges.span[asked], book.tokens.text
        bounds = np.column_stack([book.lattice.start, book.lattice.end])[spans].tolist()
        written = typeset_all(book, spans, self.choices.text[edges.choice[asked]])
        unchanging[asked] = list(map(eq, written, (text[start:end] for start, end in bounds)))
        return unchanging

    @cached_property
    def gain(self) -> Array:
        """By edge: its log odds against keeping its tokens, in context."""
        gain: Array = self.saving + self.better_fit(0)
        return gain

    def better_fit(self, column: int) -> Array:
        """By edge: its fit over that of its tokens, by this column of `fits` and the next."""
        edges, (left, right) = self.edges, self.fits[:, column : column + 2].T
        kept = (
            edges.sum_over_tokens(left[self.keep])
            + right[self.keep[edges.first + edges.tokens - 1]]
        )
        better: Array = left + right - kept
        return better

    @cached_property
    def class_gain(self) -> Array:
        return self.better_fit(2)

    @cached_property
    def saving(self) -> Array:
        """By edge: the same without the context."""
        saving: Array = self.edges.sum_over_tokens(self.edges.cost[self.keep]) - self.edges.cost
        return saving

    @cached_property
    def total_gain(self) -> Array:
        """By token: the log odds of all the edges that begin there, together."""
        first, tokens = self.edges.first, len(self.keep)
        best = group_max(first, self.gain, tokens, -np.inf)
        total: Array = best + np.log(group_sum(first, np.exp(self.gain - best[first]), tokens))
        return total

    @cached_property
    def fit_elsewhere(self) -> Array:
        """By edge: how much better than the text its choice suits the type's other places."""
        edges, fit = self.edges, self.fits[:, :2].sum(axis=1)
        better = (fit - fit[self.keep[edges.first]]).clip(-6, 6)
        sums, places = np.bincount(edges.choice, better), np.bincount(edges.choice)
        elsewhere: Array = (sums[edges.choice] - better) / places[edges.choice]
        return elsewhere

    @cached_property
    def belief_elsewhere(self) -> Array:
        """By edge: in what share of the type's other places its choice comes near the text."""
        choice, belief = self.edges.choice, 1 / (1 + np.exp(-2 - self.gain.clip(-30, 30)))
        places = self.book.lattice.counts[self.choices.type[choice]]
        elsewhere: Array = (np.bincount(choice, belief)[choice] - belief) / (places + 1)
        return elsewhere

    def distances(self, choices: Choices) -> Array:
        """The edit distance of each of some choices from what was read."""
        reads = picked(self.book.lattice.reads, choices.type)
        return process.cpdist(reads, choices.text.tolist(), scorer=Levenshtein.distance)

    def best_gain(self, among: Array) -> Array:
        token, edge = self.edges.covered
        return group_max(token[among[edge]], self.gain[edge[among[edge]]], len(self.keep), -12)

    @cached_property
    def rank(self) -> Array:
        return rank_within(self.edges.first, self.gain)

    @cached_property
    def on_path(self) -> Array:
        return np.bincount(self.context.path, minlength=len(self.edges)) > 0

    @cached_property
    def lead(self) -> Array:
        """By edge: its gain over the best other way to read its tokens one by one."""
        edges, gain = self.edges, self.gain
        single = np.flatnonzero(edges.tokens == 1)
        rank = rank_within(edges.first[single], gain[single])
        best, second = (
            group_max(
                edges.first[single[rank == place]], gain[single[rank == place]], len(self.keep), -12
            )
            for place in (0, 1)
        )
        rival = edges.sum_over_tokens(best)
        rival[single[rank == 0]] = second
        lead: Array = gain - rival
        return lead

    @cached_property
    def _script(self) -> tuple[Array, Array]:
        """-1 for Latin and 1 for the other script: by edge, and among each token's neighbours."""
        form = self.choices.forms[self.edges.choice, 0]
        letters, non_latin = self.book.forms.letters[form], self.book.forms.non_latin[form]
        script = (2 * non_latin - letters) / np.maximum(letters, 1)
        read = np.repeat(
            (script * np.minimum(letters, 4) / 4)[self.context.path],
            self.edges.tokens[self.context.path],
        )
        return script, moving_mean(read, 1) + moving_mean(read, 4)

    def script_mismatch(self, chosen: Array) -> Array:
        script, around = self._script
        mismatch: Array = -script[chosen] * around[self.edges.first[chosen]]
        return mismatch

    @cached_property
    def support(self) -> Array:
        """By choice: in how many other words the best path makes each of its confusions."""
        on_path = self.edges.choice[self.context.path]
        made = np.unique(on_path[~self.choices.as_read[on_path]])
        contenders = np.unique(
            np.append(made, self.edges.choice[(self.gain > -3) & ~self.edges.keeps])
        )
        reads, texts = (
            picked(self.book.lattice.reads, self.choices.type[contenders]),
            self.choices.text[contenders],
        )
        parts = list(map(misread_parts, reads, texts))
        counts = Counter(chain(*map(set, compress(parts, np.isin(contenders, made)))))
        shared = np.fromiter(map(counts.get, chain(*parts), repeat(0)), np.float32)
        owner = np.repeat(contenders, list(map(len, parts)))
        support = np.zeros(len(self.choices), np.float32)
        support[contenders] = 1  # where a span is only joined
        support[owner] = group_min(owner, shared, len(support), np.inf)[owner]
        support[made] -= 1
        return support

    @cached_property
    def unaided_lead(self) -> Array:
        """By edge: how far it is behind the best in its place if no reader had spoken for any."""
        gain = self.gain - self.edges.credit
        lead: Array = gain - group_max(self.edges.first, gain, len(self.keep), 0)[self.edges.first]
        return lead

    def nearest_use(self, chosen: Array) -> Array:
        """How many tokens away the book next or last has the word of each of the `chosen` edges."""
        size, first = len(self.keep), self.edges.first[chosen]
        sought = (
            self.book.forms.key[self.choices.forms[self.edges.choice[chosen], 0]] * 2 * size + first
        )
        uses = self._uses
        before, after = (
            uses[uses.searchsorted(sought) - 1],
            uses[uses.searchsorted(sought, "right")],
        )
        distance = np.minimum(sought - before, after - sought)
        return np.where(distance < size, distance, 1 << 20)

    @cached_property
    def _uses(self) -> Array:
        """Each token's key and place as one number, in order, between two that are out of reach."""
        size = len(self.keep)
        uses = self.book.words.key[self.book.tokens.word] * 2 * size + np.arange(size)
        return np.concatenate([[-(1 << 60)], np.sort(uses), [1 << 60]])

    @cached_property
    def agreements(self) -> list[Agreement]:
        return [
            agreement_of(
                reader,
                self.book,
                self.choices,
                self.edges,
                self.gain,
                self.unaided_lead,
                self.answers,
            )
            for reader in self.book.readers
        ]

    @cached_property
    def read_by(self) -> Array:
        """By edge: a bit for each reader that has just this."""
        bits = (each.reads.astype(np.int64) << bit for bit, each in enumerate(self.agreements))
        return sum(bits, np.zeros(len(self.edges), np.int64))

    @cached_property
    def closer(self) -> Array:
        """By edge: by how many characters it is nearer to the other readings than the text is."""
        closer = sum((each.closer for each in self.agreements), np.zeros(len(self.edges)))
        return closer.clip(-3, 3)
