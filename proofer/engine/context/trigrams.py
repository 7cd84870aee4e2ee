"""The word trigram model, and the beam search that reads a whole text with it."""

from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.context.ngrams import count_of, extend
from proofer.engine.jit import helper, jit

_BEAM = 4
_RAREST_PUBLISHED_PAIR = 2e-7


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
    published: Array,
    counted: Array,
    own: Array,
    farther: int,
    nearer: int,
    nearer_alone: float,
    word: int,
    alone: float,
) -> float:
    """P(word | farther, nearer). `own` is the stretch of the book that may not vouch for itself."""
    pair = extend(nearer, word)
    probability = alone
    if len(published) > 8 and nearer >> 32 and word >> 32:
        share = count_of(published, pair)
        if share:
            probability = min(share / nearer_alone, 0.9)
        else:
            probability = min(0.7 * alone, max(_RAREST_PUBLISHED_PAIR / nearer_alone, 0.02 * alone))
    history, context = count_of(counted, nearer), extend(farther, nearer)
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


@jit
def best_path(steps: Steps, tokens: int, published: Array, counted: Array) -> Array:
    """The edges of the likeliest reading of all the tokens, in order."""
    first, size, words, probabilities, edge_cost = steps
    cost = np.full((tokens + 1, _BEAM), np.inf)
    history = np.zeros((tokens + 1, _BEAM, 2), np.int64)
    last_alone = np.ones((tokens + 1, _BEAM))
    came_by = np.zeros((tokens + 1, _BEAM, 2), np.int32)
    nothing = np.empty(0, np.int64)
    cost[0, 0] = 0
    for edge in range(len(first)):
        here, there = first[edge], first[edge] + size[edge]
        for slot in range(_BEAM):
            total = cost[here, slot] + edge_cost[edge]
            if total == np.inf:
                break
            farther, nearer = history[here, slot, 0], history[here, slot, 1]
            nearer_alone = last_alone[here, slot]
            for place in range(words.shape[1]):
                word = words[edge, place]
                if word:
                    alone = probabilities[edge, place]
                    total -= np.log(
                        _probability(
                            published, counted, nothing, farther, nearer, nearer_alone, word, alone
                        )
                    )
                    farther, nearer, nearer_alone = nearer, word, alone
            # Take the place of the path with the same history, or else of the worst.
            rival = 0
            for other in range(_BEAM):
                same = history[there, other, 0] == farther and history[there, other, 1] == nearer
                if same or cost[there, other] > cost[there, rival]:
                    rival = other
                if same:
                    break
            if total < cost[there, rival]:
                cost[there, rival], last_alone[there, rival] = total, nearer_alone
                history[there, rival, 0], history[there, rival, 1] = farther, nearer
                came_by[there, rival, 0], came_by[there, rival, 1] = edge, slot

    path = np.empty(tokens, np.int64)
    place, slot, length = tokens, 0, 0
    for other in range(_BEAM):
        slot = other if cost[tokens, other] < cost[tokens, slot] else slot
    while place:
        edge, slot = came_by[place, slot, 0], came_by[place, slot, 1]
        place, length = first[edge], length + 1
        path[tokens - length] = edge
    return path[tokens - length :]


@jit
def fits(
    steps: Steps, passage: Passage, published: Array, counted: Array, in_counts: bool
) -> Array:
    """For each edge, in nats: how much likelier its neighbours make it, and it the next two.

    `in_counts` says that the passage is itself among what was counted.
    """
    first, size, words, probabilities, _ = steps
    text, text_alone, before, after = passage
    fit = np.zeros((len(first), 2), np.float32)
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
                probability = _probability(
                    published, counted, own, farther, nearer, nearer_alone, word, alone
                )
                fit[edge, int(place >= places - 1)] += np.log(probability / alone)
                farther, nearer, nearer_alone = nearer, word, alone
    return fit
