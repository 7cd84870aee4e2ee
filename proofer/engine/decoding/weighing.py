"""The noisy-channel weight of every choice, before its neighbours are looked at.

A word's probability mixes the dictionaries, the trained text, this book and a character model.
The book's own counts are expected counts: a word counts as often as it is believed, so a frequent
misreading does not become a word. Nor is any word ever evidence for itself.

Say that `tlie` occurs 40 times. In the first round it has only the character model's chance, about
e^-16, against `the` at e^-3 times e^-5 for `li → h`. So its posterior is near 0, and in the next
round it counts as 40 more of `the` and none of itself. A name with no such rival keeps its
posterior, counts 39 times, and then draws its own misreadings to it.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from proofer.engine import config
from proofer.engine.arrays import Array, Columns, group_max, group_sum, offsets_of
from proofer.engine.channel.calibration import Calibration
from proofer.engine.channel.channel import Channel
from proofer.engine.channel.variants import FINAL_MARKS
from proofer.engine.findings import Origin
from proofer.engine.index.book import BookIndex
from proofer.engine.index.lattice import Kind
from proofer.engine.languages import CAPITAL, LOWER
from proofer.engine.sources.choices import Choices
from proofer.engine.text.cases import Case, case_costs


@dataclass(frozen=True)
class Weights(Columns):
    """By row of the choices, in nats unless said otherwise."""

    word_costs: Array  # [row, part]
    listed_costs: Array  # [row, part]: by the dictionaries alone
    character_cost: Array
    misreading_cost: Array
    title: Array  # [row, part]: the probability of a capital inside a sentence
    local_counts: Array  # [row, part]: expected occurrences elsewhere in the book
    posterior: Array  # among the choices for the same token
    unlisted: Array  # the share of the word's probability that is the character model's


def weigh(
    book: BookIndex,
    calibration: Calibration,
    channel: Channel,
    choices: Choices,
    answers: Mapping[int, str],
) -> tuple[Weights, Array]:
    """Also gives the trust in each of the book's words that follows."""
    vocabulary, forms, types = book.vocabulary, choices.forms, choices.type
    words = len(book.form)
    is_token = book.lattice.kind[types] == Kind.TOKEN
    word = np.where(is_token, types, 0)
    occurrences = np.where(is_token, book.occurrences[word], 0)
    key, present = book.forms.key[forms], forms > 0

    same_word = is_token & (key[:, 0] == book.words.key[word]) & ~present[:, 1]
    sibling = np.unique(types * len(vocabulary.keys) + key[:, 0], return_inverse=True)[1]
    answered = np.isin(types, list(answers))

    listed_costs = vocabulary.listed_costs(calibration)[forms]
    listed = (1 - book.local_share) * np.exp(-listed_costs)
    taught = book.forms.taught[forms]
    title = _title_shares(book, forms, np.where(same_word, book.form[word], 0))
    opening = np.zeros(forms.shape)
    opening[:, 0] = (book.opening / book.tokens.counts)[word]
    case_cost = case_costs(book.forms.case[forms], title, opening, 0).sum(axis=1)
    misreading_cost = misreading_costs(book, channel, choices)

    groups = offsets_of(np.minimum(types, words), words + 1)
    unweighed = book.first_trust * book.occurrences
    unweighed[word[is_token]] = 0
    elsewhere = group_sum(book.words.key, unweighed, len(vocabulary.keys))
    size = max(1, book.occurrences.sum() + vocabulary.taught.total())

    posterior = np.where(choices.as_read & is_token, book.first_trust[word], 0)
    trust = calibration.trust
    for turn in range(config.WEIGHING_ROUNDS):
        if turn < 2:
            character_cost = book.characters.costs(trust, choices.printed, groups)
            character_costs = np.where(
                present[:, 1:2], book.forms.character_cost[forms], character_cost[:, None]
            )
            novel = calibration.novelty * np.exp(-character_costs.astype(np.float64))
        expected = posterior * occurrences
        counts = elsewhere + group_sum(
            key.ravel(), (expected[:, None] * present).ravel(), len(elsewhere)
        )
        kept = group_sum(word, posterior * same_word, words)[word]
        # A word's repeats count for it only once it has been believed without them.
        repeats_count = book.words.plausible[word] | (turn > 0)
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
        odds = np.exp(score - group_max(types, score, len(book.lattice.counts), -np.inf)[types])
        posterior = odds / group_sum(types, odds, len(book.lattice.counts))[types]
        if turn == 0:
            trust = book.first_trust.copy()
            trust[word[is_token]] = group_sum(word, posterior * same_word, words)[word[is_token]]
    unlisted = (novel / probability)[:, 0] * present[:, 0]
    weights = Weights(
        word_costs,
        listed_costs,
        character_cost,
        misreading_cost,
        title,
        local_counts,
        posterior,
        unlisted,
    )
    return weights, trust


def misreading_costs(book: BookIndex, channel: Channel, choices: Choices) -> Array:
    printed = choices.printed
    costs = channel.costs.between(book.lattice.packed, choices.type, printed)
    crosses = (book.forms.non_latin[choices.forms[:, 0]] > 0) != book.non_latin_types[choices.type]
    if book.knowledge.two_scripts and len(rows := np.flatnonzero(crosses)):
        texts = printed.take(rows)
        crossed = channel.crossed(book.knowledge.non_latin).costs.between(
            book.lattice.packed, choices.type[rows], texts
        )
        costs[rows] = np.minimum(costs[rows], crossed + config.CROSSING_COST)

    ends = printed.chars[np.maximum(printed.offsets[1:] - 1, 0)] if len(printed.chars) else 0
    costs += config.FINAL_MARK_COST * np.isin(ends, [*map(ord, FINAL_MARKS)]) + choices.middle_cost
    spaces = printed.count_where(printed.chars == ord(" "))
    lost_space = channel.costs.lost[channel.symbols.number[" "]]
    costs -= np.maximum(spaces - 1, 0) * max(lost_space - config.FURTHER_JOIN_COST, 0)
    if len(irregular := np.flatnonzero(book.words.case == Case.IRREGULAR)):
        # A capital inside a word is its own evidence that the engine confuses the cases.
        recased = np.isin(choices.type, irregular) & (choices.origin & Origin.CASE > 0)
        for row in np.flatnonzero(recased).tolist():
            read, text = book.lattice.reads[choices.type[row]], choices.text[row]
            if read.lower() == text.lower():
                costs[row] = min(costs[row], config.RECASING_COST * (1 + (read[0] != text[0])))
    # Dirt is read as any few characters, which the confusions would price too highly.
    speck = 8 + 2.5 * book.lattice.packed.lengths[choices.type] - np.log(channel.noise)
    return np.where(printed.lengths == 0, speck, costs)


def _title_shares(book: BookIndex, forms: Array, own_form: Array) -> Array:
    vocabulary = book.vocabulary
    inside = np.zeros(len(book.forms))
    inside[book.form] = (book.tokens.counts - book.opening) * (not book.apart)
    seen = {}
    for case, taught in (
        (Case.SMALL, book.forms.taught_small),
        (Case.TITLE, book.forms.taught_title),
    ):
        counts = inside * (book.forms.case == case)
        by_key = group_sum(book.forms.key, counts, len(vocabulary.keys))
        own = np.minimum(counts[own_form], 1)[:, None]
        seen[case] = np.maximum(by_key[book.forms.key[forms]] - own, 0) + taught[forms]
    listed = book.forms.tags[forms] & (LOWER | CAPITAL)
    prior = np.select([listed == LOWER, listed == CAPITAL], [0.03, 0.93], 0.35)
    prior = np.where(
        np.isnan(period := book.forms.period_title[forms]), prior, 0.9 * period + 0.1 * prior
    )
    # No book has its own view of `of` or `von`, but an engine may read each initial as a capital.
    weight = np.where((book.forms.cost[forms] < config.COMMON_WORD) & (prior < 0.1), 1000, 2)
    shares: Array = (seen[Case.TITLE] + weight * prior) / (sum(seen.values()) + weight)
    return shares
