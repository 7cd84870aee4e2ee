"""The evidence that the ranker sees: about the book, the token, and the edge that would change it.

The edge that keeps a token needs no score, so its row stands for "none of these" instead.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein, Postfix, Prefix

from proofer.engine.arrays import Array, group_max, group_sum, moving_mean, rank_within
from proofer.engine.book import Book
from proofer.engine.calibration import Calibration
from proofer.engine.channel import Channel
from proofer.engine.decoder import Edges, shouting
from proofer.engine.findings import Origin
from proofer.engine.glossary import UNLISTED, Case
from proofer.engine.languages import CAPITAL, COUNTED, LOWER, SUSPECT
from proofer.engine.lattice import Kind
from proofer.engine.network import JOINTS
from proofer.engine.proposals import Choices
from proofer.engine.scores import named_scores
from proofer.engine.tokens import following, preceding
from proofer.engine.weighing import Weights, misreading_costs

Columns = Iterator[Array | float]

_MARGIN = 7.0  # in nats, behind keeping the text


def _squashed(values: Array) -> Array:
    """Nearly linear around zero, and logarithmic far from it."""
    squashed: Array = np.arcsinh(values / 3)
    return squashed


def _log_share(values: Array) -> float:
    """The log of a mean, which for a few words stays near that of ordinary OCR."""
    return float(np.log((values.sum() + 1.5) / (len(values) + 25) + 0.002))


def _matrix(columns: Columns, rows: int) -> Array:
    listed = list(columns)
    matrix = np.empty((len(listed), rows), np.float32)
    for row, column in zip(matrix, listed, strict=True):
        row[:] = column
    return np.ascontiguousarray(matrix.T)


@dataclass(frozen=True)
class Evidence:
    book: Book
    calibration: Calibration
    choices: Choices
    weights: Weights
    edges: Edges
    fits: Array  # [edge, 4], from the decoder
    path: Array  # the edges of its best reading

    def features(self, chosen: Array) -> Array:
        """One row for each of the `chosen` edges."""
        choice, first = self.edges.choice[chosen], self.edges.first[chosen]
        last = first + self.edges.tokens[chosen] - 1
        words = self._words
        return np.hstack(
            [
                words[choice],
                words[self.edges.choice[self.keep[first]]],
                self._changes[choice],
                self._tokens[first],
                _matrix(self._edge_columns(chosen, first, last), len(chosen)),
            ]
        )

    def named_scores(self, chosen: Array) -> Array:
        """The SCORES of the `chosen` edges, each from 0 to 1."""
        choice, weights = self.edges.choice[chosen], self.weights
        length = np.diff(self.book.packed_reads.offsets)[self.choices.reading[choice]]
        return named_scores(
            length,
            self.distance[choice],
            weights.word_costs[choice].sum(axis=1),
            weights.misreading_cost[choice],
            self.fits[chosen, :2].sum(axis=1),
            np.where(self.edges.seconded[chosen], np.inf, self._closer_to_second[chosen]),
        )

    @cached_property
    def scored(self) -> Array:
        """The edges worth the ranker's time. A plainly right word has none."""
        book, edges = self.book, self.edges
        witnessed = edges.seconded | edges.offered | (edges.kind == Kind.MARK)
        rivals = ~edges.keeps & ~(self.unchanging & (edges.kind == Kind.MERGE))
        rivals &= (
            ~book.sound[book.tokens.word[edges.first]]
            | (self.gain > -_MARGIN)
            | witnessed
            | (self._lead > -_MARGIN / 2)
        )
        token, edge = edges.covered()
        doubted = group_sum(token, rivals[edge], len(self.keep)) > 0
        doubted |= ~book.sound[book.tokens.word] | (book.witnesses.agreed < 0)
        doubted |= book.glossary["number"][book.form][book.tokens.word]
        doubted |= book.witnesses.confidence < 0.8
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
        as_read = self.choices.origin[edges.choice] & Origin.READ > 0
        unchanging: Array = (edges.kind == Kind.LINE_JOIN) & as_read & book.lattice.hyphenless
        broken = book.tokens.broken[edges.first] & (edges.kind == Kind.TOKEN) & ~as_read
        for edge in np.flatnonzero(broken | ((edges.kind == Kind.MERGE) & ~as_read)).tolist():
            text, span = self.choices.text[edges.choice[edge]], edges.span[edge]
            if not text.isalpha():
                original = book.tokens.text[book.lattice.start[span] : book.lattice.end[span]]
                unchanging[edge] = book.typeset(span, text) == original
        return unchanging

    @cached_property
    def gain(self) -> Array:
        """By edge: its log odds against keeping its tokens, in context."""
        edges = self.edges
        score = self.fits[:, :2].sum(axis=1) - edges.cost
        kept = edges.sum_over_tokens(self.fits[self.keep, 0] - edges.cost[self.keep])
        gain: Array = score - kept - self.fits[self.keep[edges.first + edges.tokens - 1], 1]
        return gain

    @cached_property
    def distance(self) -> Array:
        """By choice: its edit distance from the reading."""
        return process.cpdist(self._reads, self.choices.text, scorer=Levenshtein.distance)

    @cached_property
    def _reads(self) -> list[str]:
        return list(map(self.book.lattice.reads.__getitem__, self.choices.reading.tolist()))

    @cached_property
    def _words(self) -> Array:
        return _matrix(self._word_columns(), len(self.choices.text))

    @cached_property
    def _changes(self) -> Array:
        return _matrix(self._change_columns(), len(self.choices.text))

    @cached_property
    def _tokens(self) -> Array:
        return _matrix(self._token_columns(), len(self.book.tokens))

    def _word_columns(self) -> Columns:
        """What each choice is like as a word. Of several words, the rarest speaks for all."""
        book, weights, forms = self.book, self.weights, self.choices.forms
        rarest = np.arange(len(forms)), weights.word_costs.argmax(axis=1)
        form = book.glossary.rows[forms[rarest]]
        length = np.maximum(book.glossary["length"][forms].sum(axis=1), 1)
        yield _squashed(weights.word_costs.sum(axis=1) - 12)
        yield np.minimum(weights.listed_costs[rarest], 32) / 8
        yield form["cost"] < UNLISTED
        yield from (form["tags"] & tag > 0 for tag in (LOWER, CAPITAL, COUNTED, SUSPECT))
        yield book.glossary.sound()[forms[rarest]]
        yield book.glossary.parts()[forms[rarest]] > 1
        yield (form["variants"] >= len(JOINTS)).any(axis=1)
        yield form["source"] >= len(book.knowledge.languages)
        yield np.log(length)
        yield np.minimum(weights.shape_cost / (length + 1), 7)
        yield np.minimum(form["shape_cost"] / (form["length"] + 1), 7)
        yield weights.unlisted
        yield np.log(weights.local_counts[rarest] + 0.2)
        yield np.log1p(
            group_sum(book.glossary["key"][book.form], book.tokens.counts, len(book.glossary.keys))
        )[form["key"]]
        yield np.log(form["taught"] + 0.3)
        yield from (book.glossary["case"][forms[:, 0]] == case for case in list(Case)[1:4])
        yield weights.title[:, 0]
        yield form["number"]
        yield form["digits"] > 0
        yield np.minimum(form["length"] - form["letters"] - form["digits"], 3)
        yield (form["cyrillic"] > 0) & (form["cyrillic"] < form["letters"])
        yield weights.posterior
        yield book.glossary.analysed(forms[rarest], weights.posterior > 0.01)

    def _change_columns(self) -> Columns:
        """How each choice differs from its reading."""
        book, choices, weights, reads = self.book, self.choices, self.weights, self._reads
        as_read = choices.origin & Origin.READ > 0

        def above_keeping(values: Array) -> Array:
            kept = group_sum(choices.reading, values * as_read, len(book.counts))
            return _squashed(values - kept[choices.reading])

        expected = misreading_costs(
            book, Channel(book.glossary.symbols, book.knowledge.rates), choices
        )
        lengths = np.diff(book.packed_reads.offsets)[choices.reading]
        yield above_keeping(expected)
        yield above_keeping(weights.misreading_cost)
        yield _squashed(3 * (expected - weights.misreading_cost))
        yield np.minimum(weights.misreading_cost / np.maximum(self.distance, 1), 14) / 3
        yield above_keeping(weights.shape_cost)
        yield above_keeping(
            book.glossary["shape_cost"][choices.forms].sum(axis=1, where=choices.forms > 0)
        )
        yield np.log1p(self.distance)
        yield np.minimum(self.distance / np.maximum(lengths, 1), 1.5)
        yield np.clip(np.fromiter(map(len, choices.text), np.int64) - lengths, -3, 3)
        for scorer in Prefix.similarity, Postfix.similarity:
            shared = process.cpdist(reads, choices.text, scorer=scorer)
            yield shared == 0
            yield np.minimum(shared, 5) / 2
        key = book.glossary["key"]
        is_token = choices.reading < len(book.form)
        yield is_token & (key[choices.forms[:, 0]] == key[book.form[choices.reading * is_token]])
        yield (choices.forms > 0).sum(axis=1)
        yield choices.forms[:, 0] == 0
        yield np.log(book.counts[choices.reading])
        yield from (
            choices.origin & origin > 0
            for origin in (Origin.DICTIONARY, Origin.SHAPE, Origin.NUMBER)
        )
        # How often the channel would turn this word into the reading, against how often it is read.
        sources = weights.local_counts[:, 0] + len(book.tokens) * np.exp(-weights.word_costs[:, 0])
        yield (
            _squashed(
                np.log(sources / book.counts[choices.reading] + 1e-20) - weights.misreading_cost
            )
            * ~as_read
        )
        memory, seen = book.knowledge.readings, np.zeros((2, len(reads)))
        for row, read in enumerate(reads if memory else ()):
            if read in memory:
                seen[:, row] = memory[read][choices.text[row]], memory[read].total()
        yield from np.log1p(seen)

    def _token_columns(self) -> Columns:
        book, tokens, calibration = self.book, self.book.tokens, self.calibration
        odd, wrong = ~book.sound[tokens.word], self.wrong
        yield _log_share(wrong)
        yield _log_share(odd)
        yield np.log(calibration.noise)
        yield np.log(calibration.novelty)
        yield _log_share(self.gain[self.path] > 6)
        yield np.log(np.clip(len(tokens), 100, 40_000)) / 2
        yield np.log(np.clip(book.glossary.taught.total(), 100, 100_000)) / 2
        yield bool(book.knowledge.model.corrections)
        yield bool(book.knowledge.languages)
        for reach in 3, 15, 150:
            yield np.log(moving_mean(wrong, reach) + 0.3 / reach)
        yield np.log(moving_mean(odd, 8) + 0.03)
        length = book.glossary["length"][book.form][tokens.word]
        for neighbour in preceding, following:
            yield neighbour(odd)
            yield np.log(np.clip(neighbour(length), 1, 8))
            yield neighbour(book.glossary["case"][book.form][tokens.word] == Case.TITLE)
            yield neighbour(book.glossary["number"][book.form][tokens.word])
        yield shouting(book)
        yield tokens.opens_sentence
        yield preceding(tokens.lines_after > 0, True)
        yield tokens.lines_after > 0
        yield from (tokens.marked(marks) for marks in (".", "-", ",;:"))
        yield preceding(tokens.marked("-"))
        yield preceding(tokens.marked(".") & (length <= 3))
        yield tokens.start > tokens.chunk_start
        yield tokens.broken
        yield tokens.document != tokens.document_at(tokens.end - 1)
        yield tokens.document != preceding(tokens.document, -1)
        yield np.minimum(tokens.oddness, 2)
        yield self._best_gain(self.unchanging) > 0
        yield _squashed(self._best_gain(~self.edges.keeps))
        yield _squashed(self._best_gain(self.edges.tokens > 1))
        yield from self.fits[self.keep].T.clip(-6, 8) / 2
        yield _squashed(self.edges.case_cost[self.keep])
        yield self._script_mismatch(self.keep)

        agreed, confidence = book.witnesses.agreed, book.witnesses.confidence
        disputed = agreed < 0
        yield agreed > 0
        yield disputed
        yield moving_mean(disputed, 20)
        yield disputed * (self.gain[self.edges.seconded] > 0).sum() / (disputed.sum() + 1)
        yield ~np.isnan(confidence)
        yield np.nan_to_num(confidence - 0.8) * 3
        yield np.nan_to_num(np.log(1.02 - confidence) + 2)

    def _edge_columns(self, chosen: Array, first: Array, last: Array) -> Columns:
        book, edges, gain = self.book, self.edges, self.gain
        changes = ~edges.keeps[chosen]
        yield changes
        yield from (edges.kind[chosen] == kind for kind in list(Kind)[1:])
        yield np.log(edges.tokens[chosen])
        yield self.unchanging[chosen]
        yield _squashed(gain[chosen])
        yield _squashed(edges.sum_over_tokens(edges.cost[self.keep])[chosen] - edges.cost[chosen])
        yield _squashed(self._lead[chosen])
        yield np.log1p(self._rank[chosen])
        yield self._on_path[chosen]
        yield _squashed(edges.case_cost[chosen])
        yield from self.fits[chosen].T.clip(-6, 8) / 2
        yield self._script_mismatch(chosen)
        yield edges.seconded[chosen]
        yield edges.offered[chosen]
        yield self._closer_to_second[chosen]

        several = last > first
        last_choice = edges.choice[self.keep[last]]
        yield several * _squashed(self.weights.word_costs[last_choice, 0] - 12)
        yield several * book.sound[book.tokens.word[last]]
        yield several * np.log1p(book.glossary["length"][self.choices.forms[last_choice, 0]])
        yield several * self.fits[self.keep[last], 0].clip(-6, 8) / 2
        gap = book.tokens.code_points[book.tokens.end[first]]
        yield from (several & np.isin(gap, [*map(ord, marks)]) for marks in (" \n", ".,", "—–-=¬"))
        yield several * book.lattice.hyphenless

    def _best_gain(self, among: Array) -> Array:
        token, edge = self.edges.covered()
        return group_max(token[among[edge]], self.gain[edge[among[edge]]], len(self.keep), -12)

    @cached_property
    def _rank(self) -> Array:
        return rank_within(self.edges.first, self.gain)

    @cached_property
    def _on_path(self) -> Array:
        return np.isin(np.arange(len(self.edges)), self.path)

    @cached_property
    def _lead(self) -> Array:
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
        """1 for Cyrillic and -1 for Latin: by edge, and among each token's neighbours."""
        form = self.choices.forms[self.edges.choice, 0]
        letters, cyrillic = (self.book.glossary[name][form] for name in ("letters", "cyrillic"))
        script = (2 * cyrillic - letters) / np.maximum(letters, 1)
        read = np.repeat(
            (script * np.minimum(letters, 4) / 4)[self.path], self.edges.tokens[self.path]
        )
        return script, moving_mean(read, 1) + moving_mean(read, 4)

    def _script_mismatch(self, chosen: Array) -> Array:
        script, around = self._script
        mismatch: Array = -script[chosen] * around[self.edges.first[chosen]]
        return mismatch

    @cached_property
    def _closer_to_second(self) -> Array:
        """By edge: by how many characters it is nearer to the second reading than the text is."""
        closer = np.zeros(len(self.edges), np.float32)
        seconds = self.book.witnessed[0]
        disputed = np.flatnonzero(np.isin(self.edges.span, list(seconds)))
        for edge in disputed.tolist():
            second, choice = seconds[self.edges.span[edge]], self.edges.choice[edge]
            closer[edge] = Levenshtein.distance(self._reads[choice], second) - Levenshtein.distance(
                self.choices.text[choice], second
            )
        return closer.clip(-3, 3)
