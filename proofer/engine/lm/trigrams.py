"""The word trigram model, and the beam search that reads a whole text with it.

In `that lie had`, the lattice offers `lie` and, at the cost of misreading `h`, `he`. Both paths
stay in the beam, since their last two words differ. After `had`, the path through `he` has gained
more from `that he had` than the misreading cost, and it is the best from there on.
"""

from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.jit import Record, helper, lean
from proofer.engine.lm.ngrams import count_of, extend
from proofer.engine.lm.print_model import BACKOFF, chance_of

_BEAM = 4
_LEAST_BACKOFF = 0.03  # a book may be about things that the model of print has never met
_RAREST_PUBLISHED_PAIR = 2e-7


_READING = np.dtype(  # of the text up to a token
    [
        ("cost", np.float64),
        ("farther", np.int64),  # its last two words
        ("nearer", np.int64),
        ("nearer_alone", np.float64),
        ("edge", np.int32),  # that it came by, from which slot
        ("slot", np.int32),
    ]
)


class Models(NamedTuple):
    """Each is the fallback of the next, and any may be empty."""

    published: Array  # shares of word pairs
    printed: Array  # the model of older print
    counted: Array  # counts of the trained text, and perhaps of the book


class Steps(NamedTuple):
    """The lattice's edges as word sequences, sorted by their first token."""

    first: Array
    tokens: Array
    words: Array  # [edge, place]: hashes, then a punctuation mark; 0 where there is none
    probabilities: Array  # [edge, place]: of each word by itself
    cost: Array  # of everything but the words


class Passage(NamedTuple):
    """One reading of the book, as the neighbours that every edge is judged among."""

    words: Array
    probabilities: Array
    before: Array  # by token boundary: the words that lie wholly before it
    after: Array  # the first word that lies wholly after it


@helper
def _smoothed(count: float, history_count: float, fallback: float) -> float:
    # The weight grows as the number of different followers does, as in Witten-Bell smoothing.
    weight = 6 + 2.5 * np.sqrt(history_count * np.sqrt(history_count))
    smoothed: float = (count + weight * fallback) / (history_count + weight)
    return smoothed


@helper
def _probability(
    models: Models,
    own: Array,
    farther: int,
    nearer: int,
    nearer_alone: float,
    word: int,
    alone: float,
) -> float:
    """P(word | farther, nearer). `own` is the stretch of the book that may not vouch for itself."""
    published, printed, counted = models
    pair, context = extend(nearer, word), extend(farther, nearer)
    probability = alone
    if len(published) > 8 and nearer >> 32 and word >> 32:
        share = count_of(published, pair)
        if share:
            probability = min(share / nearer_alone, 0.9)
        else:
            probability = min(0.7 * alone, max(_RAREST_PUBLISHED_PAIR / nearer_alone, 0.02 * alone))
    left = chance_of(printed, extend(nearer, BACKOFF)) if len(printed) else 0.0
    if left:
        stored = chance_of(printed, pair)
        probability = stored + max(left, _LEAST_BACKOFF) * probability
        left = chance_of(printed, extend(context, BACKOFF))
        if left:
            stored = chance_of(printed, extend(context, word)) if stored else 0.0
            probability = stored + max(left, _LEAST_BACKOFF) * probability
    history = count_of(counted, nearer)
    count = count_of(counted, pair) if history else 0.0
    context_count = count_of(counted, context) if history else 0.0
    triple_count = count_of(counted, extend(context, word)) if count and context_count else 0.0
    for place in range(1, len(own)):
        if own[place - 1] == nearer:
            history -= 1
            count -= own[place] == word
            if place > 1 and own[place - 2] == farther:
                context_count -= 1
                triple_count -= own[place] == word
    probability = _smoothed(max(count, 0), max(history, 0), probability)
    return _smoothed(max(triple_count, 0), max(context_count, 0), probability)


def best_path(steps: Steps, tokens: int, models: Models) -> Array:
    """The edges of the likeliest reading of all the tokens, in order."""
    readings, path = np.zeros((tokens + 1, _BEAM), _READING), np.empty(tokens, np.int64)
    readings["cost"] = np.inf
    readings[0, 0] = (0, 0, 0, 1, 0, 0)
    return path[_read(steps, models, path[:0], readings, path) :]


@lean
def _read(steps: Steps, models: Models, nothing: Array, readings: Array, path: Array) -> int:
    """Write the best path at the end of `path`, and return where it begins."""
    first, size, words, probabilities, edge_cost = steps
    for edge in range(len(first)):
        for slot in range(_BEAM):
            reading = readings[first[edge], slot]
            total = reading.cost + edge_cost[edge]
            if total == np.inf:
                break
            farther, nearer, nearer_alone = reading.farther, reading.nearer, reading.nearer_alone
            for place in range(words.shape[1]):
                word, alone = words[edge, place], probabilities[edge, place]
                if word:
                    total -= np.log(
                        _probability(models, nothing, farther, nearer, nearer_alone, word, alone)
                    )
                    farther, nearer, nearer_alone = nearer, word, alone
            rival = _rival(readings, first[edge] + size[edge], farther, nearer)
            if total < rival.cost:
                rival.cost, rival.edge, rival.slot = total, edge, slot
                rival.farther, rival.nearer, rival.nearer_alone = farther, nearer, nearer_alone

    place = start = len(path)
    reading = readings[place, 0]
    for slot in range(_BEAM):
        reading = readings[place, slot] if readings[place, slot].cost < reading.cost else reading
    while place:
        place, start = first[reading.edge], start - 1
        path[start], reading = reading.edge, readings[place, reading.slot]
    return start


@helper
def _rival(readings: Array, place: int, farther: int, nearer: int) -> Record:
    """The reading with the same last words, or else the worst."""
    rival = readings[place, 0]
    for slot in range(_BEAM):
        other = readings[place, slot]
        if other.farther == farther and other.nearer == nearer:
            return other
        rival = other if other.cost > rival.cost else rival
    return rival


def fits(steps: Steps, passage: Passage, models: Models, in_counts: bool) -> Array:
    """For each edge, in nats: how much likelier its neighbours make it, and it the next two.

    `in_counts` says that the passage is itself among what was counted.
    """
    fit = np.zeros((len(steps.first), 2), np.float32)
    _fit(steps, passage, models, in_counts, fit)
    return fit


@lean
def _fit(steps: Steps, passage: Passage, models: Models, in_counts: bool, fit: Array) -> None:
    first, size, words, probabilities, _ = steps
    text, text_alone, before, after = passage
    places = words.shape[1]
    for edge in range(len(first)):
        left, right = before[first[edge]], after[first[edge] + size[edge]]
        own = text[max(left - 2, 0) : right + 2 if in_counts else 0]
        farther, nearer = text[left - 2] if left > 1 else 0, text[left - 1] if left else 0
        nearer_alone = text_alone[left - 1] if left else 1.0
        for place in range(places + min(2, len(text) - right)):
            beyond = right + place - places
            word = words[edge, place] if place < places else text[beyond]
            if word:
                alone = probabilities[edge, place] if place < places else text_alone[beyond]
                probability = _probability(models, own, farther, nearer, nearer_alone, word, alone)
                fit[edge, int(place >= places - 1)] += np.log(probability / alone)
                farther, nearer, nearer_alone = nearer, word, alone
