"""The numbers that the ranker sees: about the book, the token, and the edge that would change it.

The edge that keeps a token needs no score, so its row stands for "none of these" instead. Any
change here needs new priors (`python -m benchmarks.priors`).
"""

from collections.abc import Iterator

import numpy as np
from rapidfuzz import process
from rapidfuzz.distance import Postfix, Prefix

from proofer.engine.arrays import Array, distinct, group_sum, moving_mean
from proofer.engine.candidates.channel import Channel
from proofer.engine.candidates.choices import Choices
from proofer.engine.candidates.weighing import Weights, misreading_costs
from proofer.engine.context.decoder import shouting
from proofer.engine.findings import Origin
from proofer.engine.languages import CAPITAL, COUNTED, LOWER, SUSPECT
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.strings import picked
from proofer.engine.text.book import Book
from proofer.engine.text.cases import Case
from proofer.engine.text.glossary import UNLISTED
from proofer.engine.text.lattice import Kind
from proofer.engine.text.tokens import GUILLEMETS, following, preceding

Columns = Iterator[Array | float]

_BLOCK = 4096


class Features:
    """The numbers for the `wanted` edges. What many of them share is worked out once."""

    def __init__(self, evidence: Evidence, wanted: Array) -> None:
        self.evidence, edges, choices = evidence, evidence.edges, evidence.choices
        tokens, self.token_row = distinct(edges.first[wanted], len(evidence.keep))
        used = np.append(edges.choice[wanted], edges.choice[evidence.keep[tokens]])
        in_use = np.bincount(choices.reading[used], minlength=len(evidence.book.counts)) > 0
        originals = np.flatnonzero(choices.as_read & in_use[choices.reading])
        used, self.choice_row = distinct(np.append(used, originals), len(choices))
        choices, weights = choices[used], evidence.weights[used]
        self.words = _matrix(_word_columns(evidence.book, choices, weights), len(used))
        self.changes = _matrix(_change_columns(evidence, choices, weights), len(used))
        columns = (
            c[tokens] if np.ndim(c) else c for c in map(np.asarray, _token_columns(evidence))
        )
        self.tokens = _matrix(columns, len(tokens))

    def of(self, chosen: Array) -> Array:
        """One row for each of the `chosen` edges."""
        edges = self.evidence.edges
        choice, first = self.choice_row[edges.choice[chosen]], edges.first[chosen]
        last = first + edges.tokens[chosen] - 1
        return np.hstack(
            [
                self.words[choice],
                self.words[self.choice_row[edges.choice[self.evidence.keep[first]]]],
                self.changes[choice],
                self.tokens[self.token_row[first]],
                _matrix(_edge_columns(self.evidence, chosen, first, last), len(chosen)),
            ]
        )


def _squashed(values: Array) -> Array:
    """Nearly linear around zero, and logarithmic far from it."""
    squashed: Array = np.arcsinh(values / 3)
    return squashed


def _log_share(values: Array) -> float:
    """The log of a mean, which for a few words stays near that of ordinary OCR."""
    return float(np.log((values.sum() + 1.5) / (len(values) + 25) + 0.002))


def _matrix(columns: Columns, rows: int) -> Array:
    listed = [np.broadcast_to(np.asarray(column, np.float32), rows) for column in columns]
    matrix = np.empty((rows, len(listed)), np.float32)
    # Block by block, so that the turning of columns into rows stays in the processor's cache.
    for start in range(0, rows, _BLOCK):
        matrix[start : start + _BLOCK] = np.array(
            [column[start : start + _BLOCK] for column in listed]
        ).T
    return matrix


def _word_columns(book: Book, choices: Choices, weights: Weights) -> Columns:
    """What each choice is like as a word. Of several words, the rarest speaks for all."""
    forms = choices.forms
    rarest = np.arange(len(forms)), weights.word_costs.argmax(axis=1)
    form = book.glossary.columns_of(forms[rarest])
    length = np.maximum(book.glossary["length"][forms].sum(axis=1), 1)
    yield _squashed(weights.word_costs.sum(axis=1) - 12)
    yield np.minimum(weights.listed_costs[rarest], 32) / 8
    yield form["cost"] < UNLISTED
    yield from (form["tags"] & tag > 0 for tag in (LOWER, CAPITAL, COUNTED, SUSPECT))
    yield book.glossary.sound()[forms[rarest]]
    yield form["parts"] > 1
    yield form["old"]
    yield form["source"] >= len(book.knowledge.languages)
    yield np.log(length)
    yield np.minimum(weights.shape_cost / (length + 1), 7)
    yield np.minimum(form["shape_cost"] / (form["length"] + 1), 7)
    yield weights.unlisted
    yield np.log(weights.local_counts[rarest] + 0.2)
    occurrences = group_sum(
        book.glossary["key"][book.form], book.tokens.counts, len(book.glossary.keys)
    )
    yield np.log1p(occurrences[form["key"]])
    yield np.log(form["taught"] + 0.3)
    yield from (book.glossary["case"][forms[:, 0]] == case for case in list(Case)[1:4])
    yield weights.title[:, 0]
    yield form["number"]
    yield form["digits"] > 0
    yield np.minimum(form["length"] - form["letters"] - form["digits"], 3)
    yield (form["cyrillic"] > 0) & (form["cyrillic"] < form["letters"])
    yield weights.posterior
    yield book.glossary.analysed(forms[rarest], weights.posterior > 0.01)


def _change_columns(evidence: Evidence, choices: Choices, weights: Weights) -> Columns:
    """How each choice differs from its reading."""
    book, texts, distance = evidence.book, choices.text.tolist(), evidence.distances(choices)
    reads = picked(book.lattice.reads, choices.reading)
    as_read = choices.as_read

    def above_keeping(values: Array) -> Array:
        kept = group_sum(choices.reading, values * as_read, len(book.counts))
        return _squashed(values - kept[choices.reading])

    expected = misreading_costs(
        book, Channel.of(book.glossary.symbols, book.knowledge.rates), choices
    )
    lengths = book.packed_reads.lengths[choices.reading]
    yield above_keeping(expected)
    yield above_keeping(weights.misreading_cost)
    yield _squashed(3 * (expected - weights.misreading_cost))
    yield np.minimum(weights.misreading_cost / np.maximum(distance, 1), 14) / 3
    yield above_keeping(weights.shape_cost)
    yield above_keeping(
        book.glossary["shape_cost"][choices.forms].sum(axis=1, where=choices.forms > 0)
    )
    yield np.log1p(distance)
    yield np.minimum(distance / np.maximum(lengths, 1), 1.5)
    yield np.clip(choices.printed.lengths - lengths, -3, 3)
    for scorer in Prefix.similarity, Postfix.similarity:
        shared = process.cpdist(reads, texts, scorer=scorer)
        yield shared == 0
        yield np.minimum(shared, 5) / 2
    key = book.glossary["key"]
    is_token = choices.reading < len(book.form)
    yield is_token & (key[choices.forms[:, 0]] == key[book.form[choices.reading * is_token]])
    yield (choices.forms > 0).sum(axis=1)
    yield choices.forms[:, 0] == 0
    yield np.log(book.counts[choices.reading])
    yield from (
        choices.origin & origin > 0 for origin in (Origin.DICTIONARY, Origin.SHAPE, Origin.NUMBER)
    )
    # How often the channel would turn this word into the reading, against how often it is read.
    sources = weights.local_counts[:, 0] + len(book.tokens) * np.exp(-weights.word_costs[:, 0])
    explained = np.log(sources / book.counts[choices.reading] + 1e-20) - weights.misreading_cost
    yield _squashed(explained) * ~as_read
    memory, seen = book.knowledge.readings, np.zeros((2, len(reads)))
    for row, read in enumerate(reads if memory else ()):
        if read in memory:
            seen[:, row] = memory[read][texts[row]], memory[read].total()
    yield from np.log1p(seen)


def _token_columns(evidence: Evidence) -> Columns:
    """The book as a whole, the token's surroundings, and what the OCR engines say of it."""
    book, tokens, calibration = evidence.book, evidence.book.tokens, evidence.calibration
    odd, wrong = ~book.sound[tokens.word], evidence.wrong
    yield _log_share(wrong)
    yield _log_share(odd)
    yield np.log(calibration.noise)
    yield np.log(calibration.novelty)
    yield _log_share(evidence.gain[evidence.path] > 6)
    yield np.log(np.clip(len(tokens), 100, 40_000)) / 2
    yield np.log(np.clip(book.glossary.taught.total(), 100, 100_000)) / 2
    yield bool(book.knowledge.model.corrections)
    yield bool(book.knowledge.languages)
    yield np.log(book.old_spelling + 0.003)
    yield tokens.in_heading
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
    yield evidence.best_gain(evidence.unchanging) > 0
    yield (best := _squashed(evidence.best_gain(~evidence.edges.keeps)))
    yield from (preceding(best), following(best))
    yield _squashed(evidence.total_gain)
    yield np.isin(tokens.code_points[tokens.end], [*map(ord, GUILLEMETS)]) & (tokens.oddness > 0)
    yield _squashed(evidence.best_gain(evidence.edges.tokens > 1))
    yield from evidence.fits[evidence.keep].T.clip(-6, 8) / 2
    yield _squashed(evidence.edges.case_cost[evidence.keep])
    yield evidence.script_mismatch(evidence.keep)

    agreed, confidence = book.witnesses.agreed, book.witnesses.confidence
    disputed = agreed < 0
    yield agreed > 0
    yield disputed
    yield moving_mean(disputed, 20)
    # Which engine is the better, here and overall, shows in who has the likelier word.
    verdicts = group_sum(
        evidence.edges.first, evidence.edges.seconded * np.tanh((evidence.gain + 3) / 6), len(wrong)
    )
    yield disputed * 3 * verdicts.sum() / (disputed.sum() + 5)
    yield disputed * 3 * moving_mean(verdicts, 150) / (moving_mean(disputed, 150) + 0.02)
    yield 2 * verdicts
    yield ~np.isnan(confidence)
    yield np.nan_to_num(confidence - 0.8) * 3
    yield np.nan_to_num(np.log(1.02 - confidence) + 2)


def _edge_columns(evidence: Evidence, chosen: Array, first: Array, last: Array) -> Columns:
    """How an edge fares in its place, and against its rivals."""
    book, edges, gain = evidence.book, evidence.edges, evidence.gain
    changes = ~edges.keeps[chosen]
    yield changes
    yield from (edges.kind[chosen] == kind for kind in list(Kind)[1:])
    yield np.log(edges.tokens[chosen])
    yield evidence.unchanging[chosen]
    yield _squashed(gain[chosen])
    yield _squashed(evidence.saving[chosen])
    yield _squashed(evidence.lead[chosen])
    yield np.log1p(evidence.rank[chosen])
    yield np.exp(gain[chosen] - evidence.total_gain[first]) * 2
    yield evidence.fit_elsewhere[chosen].clip(-6, 6) / 2
    yield evidence.on_path[chosen]
    yield _squashed(edges.case_cost[chosen])
    yield from evidence.fits[chosen].T.clip(-6, 8) / 2
    yield evidence.script_mismatch(chosen)
    yield edges.seconded[chosen]
    yield edges.offered[chosen]
    yield evidence.closer_to_second[chosen]

    several = last > first
    last_choice = edges.choice[evidence.keep[last]]
    yield several * _squashed(evidence.weights.word_costs[last_choice, 0] - 12)
    yield several * book.sound[book.tokens.word[last]]
    yield several * np.log1p(book.glossary["length"][evidence.choices.forms[last_choice, 0]])
    yield several * evidence.fits[evidence.keep[last], 0].clip(-6, 8) / 2
    gap = book.tokens.code_points[book.tokens.end[first]]
    yield from (several & np.isin(gap, [*map(ord, marks)]) for marks in (" \n", ".,", "—–-=¬"))
    yield several * book.lattice.hyphenless
