"""The noisy-channel weight of every choice, before its neighbours are looked at.

A word's probability mixes the dictionaries, the trained text, this book and a character model.
The book's own counts are expected counts: a word counts as often as it is believed, so a frequent
misreading does not become a word. Nor is any word ever evidence for itself.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from proofer.engine.arrays import Array, Columns, group_max, group_sum, offsets_of
from proofer.engine.candidates.calibration import Calibration
from proofer.engine.candidates.channel import CROSSING_COST, Channel
from proofer.engine.candidates.choices import Choices
from proofer.engine.candidates.variants import FINAL_MARKS
from proofer.engine.findings import Origin
from proofer.engine.languages import CAPITAL, LOWER
from proofer.engine.text.book import Book
from proofer.engine.text.cases import Case, case_costs
from proofer.engine.text.lattice import Kind

_ROUNDS = 3
_FINAL_MARK_COST = 3.0
_RECASING_COST = 4.0


@dataclass(frozen=True)
class Weights(Columns):
    """By row of the choices, in nats unless said otherwise."""

    word_costs: Array  # [row, part]
    listed_costs: Array  # [row, part]: by the dictionaries alone
    shape_cost: Array
    misreading_cost: Array
    title: Array  # [row, part]: the probability of a capital inside a sentence
    local_counts: Array  # [row, part]: expected occurrences elsewhere in the book
    posterior: Array  # among the choices for the same token
    unlisted: Array  # the share of the word's probability that is the character model's


def weigh(
    book: Book,
    calibration: Calibration,
    channel: Channel,
    choices: Choices,
    answers: Mapping[int, str],
) -> Weights:
    glossary, forms, reading = book.glossary, choices.forms, choices.reading
    words = len(book.form)
    is_token = book.lattice.kind[reading] == Kind.TOKEN
    word = np.where(is_token, reading, 0)
    occurrences = np.where(is_token, book.counts[reading], 0)
    key, present = glossary["key"][forms], forms > 0

    same_word = is_token & (key[:, 0] == glossary["key"][book.form][word]) & ~present[:, 1]
    sibling = np.unique(reading * len(glossary.keys) + key[:, 0], return_inverse=True)[1]
    answered = np.isin(reading, list(answers))

    listed_costs = glossary.listed_costs(calibration)[forms]
    listed = (1 - book.local_share) * np.exp(-listed_costs)
    taught = glossary["taught"][forms]
    title = _title_shares(book, forms, np.where(same_word, book.form[word], 0))
    opening = np.zeros(forms.shape)
    opening[:, 0] = (book.opening / book.tokens.counts)[word]
    case_cost = case_costs(glossary["case"][forms], title, opening, 0).sum(axis=1)
    misreading_cost = misreading_costs(book, channel, choices)

    groups = offsets_of(np.minimum(reading, words), words + 1)
    own_words = book.own_words._replace(offsets=np.pad(book.own_words.offsets, (0, 1), "edge"))
    unweighed = book.first_trust * book.tokens.counts
    unweighed[word[is_token]] = 0
    elsewhere = group_sum(glossary["key"][book.form], unweighed, len(glossary.keys))
    size = max(1, len(book.tokens) + glossary.taught.total())

    posterior = np.where(choices.as_read & is_token, book.first_trust[word], 0)
    for turn in range(_ROUNDS):
        if turn < 2:
            weights = np.append(book.shape_weights, 0)
            shape_cost = book.shapes.cost_without(own_words, weights, choices.printed, groups)
            shape_costs = np.where(
                present[:, 1:2], glossary["shape_cost"][forms], shape_cost[:, None]
            )
            novel = calibration.novelty * np.exp(-shape_costs.astype(np.float64))
        expected = posterior * occurrences
        counts = elsewhere + group_sum(
            key.ravel(), (expected[:, None] * present).ravel(), len(elsewhere)
        )
        kept = group_sum(word, posterior * same_word, words)[word]
        # A word's repeats count for it only once it has been believed without them.
        repeats_count = book.sound[word] | (turn > 0)
        own = np.where(
            same_word,
            kept * np.where(repeats_count, 1, occurrences),
            group_sum(sibling, expected, len(sibling))[sibling],
        )
        local_counts = np.maximum(counts[key] - own[:, None], 0) * present
        probability = listed + novel + book.local_share * (local_counts + taught) / size + 1e-60
        word_costs = -np.log(probability) * present
        score = -(word_costs.sum(axis=1) + case_cost + misreading_cost)
        score = np.where(answered & (choices.origin & Origin.ANSWER == 0), -999, score)
        odds = np.exp(score - group_max(reading, score, len(book.counts), -np.inf)[reading])
        posterior = odds / group_sum(reading, odds, len(book.counts))[reading]
        if turn == 0:
            trust = book.first_trust.copy()
            trust[word[is_token]] = group_sum(word, posterior * same_word, words)[word[is_token]]
            book.learn_shapes(trust)
    unlisted = (novel / probability)[:, 0] * present[:, 0]
    return Weights(
        word_costs,
        listed_costs,
        shape_cost,
        misreading_cost,
        title,
        local_counts,
        posterior,
        unlisted,
    )


def misreading_costs(book: Book, channel: Channel, choices: Choices) -> Array:
    printed = choices.printed
    costs = channel.costs.between(book.packed_reads, choices.reading, printed)
    cyrillic = book.glossary["cyrillic"][choices.forms[:, 0]] > 0
    if (
        len(rows := np.flatnonzero(cyrillic != book.cyrillic_reads[choices.reading]))
        and book.two_scripts
    ):
        texts = printed.take(rows)
        crossed = channel.crossed.costs.between(book.packed_reads, choices.reading[rows], texts)
        costs[rows] = np.minimum(costs[rows], crossed + CROSSING_COST)

    ends = printed.chars[np.maximum(printed.offsets[1:] - 1, 0)] if len(printed.chars) else 0
    costs += (
        _FINAL_MARK_COST
        * np.isin(ends, [*map(ord, FINAL_MARKS)])
        * (book.lattice.kind[choices.reading] != Kind.MARK)
    )
    if len(irregular := np.flatnonzero(book.glossary["case"][book.form] == Case.IRREGULAR)):
        # A capital inside a word is its own evidence that the engine confuses the cases.
        recased = np.isin(choices.reading, irregular) & (choices.origin & Origin.CASE > 0)
        for row in np.flatnonzero(recased).tolist():
            read, text = book.lattice.reads[choices.reading[row]], choices.text[row]
            if read.lower() == text.lower():
                costs[row] = min(costs[row], _RECASING_COST * (1 + (read[0] != text[0])))
    # Dirt is read as any few characters, which the confusions would price too dearly.
    speck = 8 + 2.5 * book.packed_reads.lengths[choices.reading] - np.log(channel.noise)
    return np.where(printed.lengths == 0, speck, costs)


def _title_shares(book: Book, forms: Array, own_form: Array) -> Array:
    glossary = book.glossary
    inside = np.zeros(len(glossary))
    inside[book.form] = book.tokens.counts - book.opening
    seen = {}
    for case, taught in (Case.SMALL, "taught_small"), (Case.TITLE, "taught_title"):
        counts = inside * (glossary["case"] == case)
        by_key = group_sum(glossary["key"], counts, len(glossary.keys))
        own = np.minimum(counts[own_form], 1)[:, None]
        seen[case] = np.maximum(by_key[glossary["key"][forms]] - own, 0) + glossary[taught][forms]
    listed = glossary["tags"][forms] & (LOWER | CAPITAL)
    prior = np.select([listed == LOWER, listed == CAPITAL], [0.03, 0.93], 0.35)
    shares: Array = (seen[Case.TITLE] + 2 * prior) / (seen[Case.TITLE] + seen[Case.SMALL] + 2)
    return shares
