"""A character five-gram model of words: it judges and proposes those that no dictionary has."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import COST_SCALE, Automaton
from proofer.engine.jit import helper, lean
from proofer.engine.strings import Packed, pack

HISTORY = 4
_WALK_HISTORY = 3  # a shorter history keeps the automaton small; its proposals are scored again
_MOST_CONTEXTS = 200_000
_MOST_LETTERS = 46
_EDGE, _OTHER = 0, 1  # the symbols for a word's edge and for a character outside the alphabet


class Counts(NamedTuple):
    """A tree of contexts, in which a child looks one more character back."""

    symbol: Array
    child: Array  # [context, symbol]
    seen: Array  # [context, symbol]
    totals: Array  # [context]: all that was seen, and how many kinds, for Witten-Bell smoothing
    history: Array  # [context]: its symbols, nearest first, ended by -1
    size: Array  # the number of contexts, in a box


class CharacterModel:
    """Case is ignored, and each word counts once or less, however frequent it is."""

    def __init__(self, letters: str) -> None:
        self.letters = sorted(letters[:_MOST_LETTERS])
        symbol = np.full(0x10000, _OTHER, np.uint8)
        for case in str.upper, str.lower:
            for number, letter in enumerate(map(case, self.letters), 2):
                if len(letter) == 1:
                    symbol[ord(letter)] = number
        symbol[ord(" ")] = _EDGE
        shape = (_MOST_CONTEXTS, 2 + len(self.letters))
        self.counts = Counts(
            symbol,
            np.zeros(shape, np.int32),
            np.zeros(shape, np.float32),
            np.zeros((_MOST_CONTEXTS, 2), np.float32),
            np.full((_MOST_CONTEXTS, HISTORY + 1), -1, np.int8),
            np.ones(1, np.int64),
        )

    def copy(self) -> "CharacterModel":
        twin, used = CharacterModel("".join(self.letters)), self.counts.size[0]
        for source, target in zip(self.counts[1:], twin.counts[1:], strict=True):
            target[:used] = source[:used]
        return twin

    def learn(self, words: Packed, weights: Array) -> None:
        """Add words. A negative weight takes back what was added."""
        self._score(words, weights, False, pack([]), np.zeros(len(weights) + 1, np.int64))

    def cost(self, words: Packed) -> Array:
        """-ln P of each string. A space parts words."""
        everything = np.array([0, len(words.offsets) - 1])
        return self.cost_without(pack([""]), np.zeros(1), words, everything)

    def cost_without(self, own: Packed, weights: Array, words: Packed, groups: Array) -> Array:
        """Score each group of `words` as if its `own` word had never been learned."""
        return self._score(own, -weights, True, words, groups)

    def _score(
        self, own: Packed, weights: Array, restore: bool, words: Packed, groups: Array
    ) -> Array:
        chances, history = np.ones(len(words.offsets) - 1), np.full(HISTORY + 1, -1, np.int8)
        _score(
            self.counts, own, weights.astype(np.float32), restore, words, groups, history, chances
        )
        costs: Array = -np.log(chances + 1e-300).astype(np.float32)
        return costs

    def automaton(self) -> Automaton:
        """The model as a cyclic automaton that accepts any string of its letters."""
        size, beginning = self.counts.size[0], self.counts.child[0, _EDGE]
        short = np.flatnonzero(self.counts.history[:size, _WALK_HISTORY] < 0)
        contexts = np.append(beginning, short[short != beginning])
        state_of = np.zeros(size, np.int32)
        state_of[contexts] = np.arange(len(contexts))
        shape = len(contexts), self.counts.seen.shape[1]
        reached, chances = np.empty(shape, np.int32), np.empty(shape, np.float32)
        _transitions(self.counts, contexts, reached, chances)
        target = state_of[reached]
        scaled = np.minimum(np.rint(-np.log(chances) * COST_SCALE), 255).astype(np.uint8)
        states, letters = len(target), len(self.letters)
        return Automaton(
            first_edge=np.arange(states + 1, dtype=np.int32) * letters,
            label=np.tile(np.array([ord(letter) for letter in self.letters], np.uint32), states),
            target=target[:, 2:].ravel(),
            cost=scaled[:, 2:].ravel(),
            final_cost=scaled[:, _EDGE].copy(),
            tags=np.ones(states, np.uint8),
        )


class BookCharacters:
    """A character model that also has a book's own words, each as far as it is trusted."""

    def __init__(self, base: CharacterModel, words: Packed, full_weights: Array) -> None:
        self._model, self._words, self._full_weights = base.copy(), words, full_weights
        self._weights = np.zeros(len(full_weights))

    def trusting(self, trust: Array) -> CharacterModel:
        """The model under this trust. Only the difference from the last one is learned."""
        weights = self._full_weights * trust
        self._model.learn(self._words, weights - self._weights)
        self._weights = weights
        return self._model

    def costs(self, trust: Array, texts: Packed, groups: Array) -> Array:
        """Score the group of `texts` of each word, and one more, without that word's own help."""
        model, words = self.trusting(trust), Packed.join([self._words, pack([""])])
        return model.cost_without(words, np.append(self._weights, 0), texts, groups)


def commonest_letters(words: Sequence[str]) -> str:
    chars = pack(words).chars
    counts = np.bincount(chars[chars < 0xFFFF])
    ranked = (chr(code) for code in np.argsort(-counts, kind="stable") if counts[code])
    return "".join(char for char in ranked if char.isalpha() or char in "-'")


@helper
def _push(history: Array, symbol: int) -> None:
    """Move on by one symbol. Nothing lies behind the edge of a word."""
    for back in range(HISTORY - 1, 0, -1):
        history[back] = history[back - 1] if symbol != _EDGE else -1
    history[0] = symbol


@helper
def _probability(child: Array, seen: Array, totals: Array, history: Array, symbol: int) -> float:
    probability: float = 1 / seen.shape[1]
    context = 0
    for back in range(HISTORY + 1):
        novelty = 2 * totals[context, 1] + 0.5
        probability = (max(seen[context, symbol], 0) + novelty * probability) / (
            max(totals[context, 0], 0) + novelty
        )
        if history[back] < 0 or not child[context, history[back]]:
            break
        context = child[context, history[back]]
    return probability if symbol != _OTHER else probability / 20


@helper
def _add(counts: Counts, word: Array, weight: float, history: Array) -> None:
    symbol_of, child, seen, totals, histories, size = counts
    _push(history, _EDGE)
    for place in range(len(word) + 1):
        symbol = symbol_of[min(word[place], 0xFFFF)] if place < len(word) else _EDGE
        context = 0
        for back in range(HISTORY + 1):
            before = seen[context, symbol]
            seen[context, symbol] = before + weight
            totals[context, 0] += weight
            totals[context, 1] += min(before + weight, 1) - min(before, 1)
            if history[back] < 0:
                break
            if not child[context, history[back]]:
                if size[0] == len(child):
                    break
                child[context, history[back]] = size[0]
                for step in range(back + 1):
                    histories[size[0], step] = history[step]
                size[0] += 1
            context = child[context, history[back]]
        _push(history, symbol)


@lean
def _score(
    counts: Counts,
    own: Packed,
    weights: Array,
    restore: bool,
    words: Packed,
    groups: Array,
    history: Array,
    chances: Array,
) -> None:
    """For each own word: add it with its weight, score its group, and perhaps take it back."""
    symbol_of, child, seen, totals, _, _ = counts
    for group in range(len(weights)):
        if restore and groups[group] == groups[group + 1]:
            continue
        own_word = own.chars[own.offsets[group] : own.offsets[group + 1]]
        if weights[group]:
            _add(counts, own_word, weights[group], history)
        for word in range(groups[group], groups[group + 1]):
            _push(history, _EDGE)
            for place in range(words.offsets[word], words.offsets[word + 1] + 1):
                inside = place < words.offsets[word + 1]
                symbol = symbol_of[min(words.chars[place], 0xFFFF)] if inside else _EDGE
                chances[word] *= _probability(child, seen, totals, history, symbol)
                _push(history, symbol)
        if restore and weights[group]:
            _add(counts, own_word, -weights[group], history)


@lean
def _transitions(counts: Counts, contexts: Array, reached: Array, chances: Array) -> None:
    """By context and symbol: the context that follows, and the symbol's chance."""
    _, child, seen, totals, histories, _ = counts
    for state, context in enumerate(contexts):
        history = histories[context]
        for symbol in range(seen.shape[1]):
            longest = child[0, symbol]
            for back in range(_WALK_HISTORY - 1):
                if not longest or history[back] < 0 or not child[longest, history[back]]:
                    break
                longest = child[longest, history[back]]
            reached[state, symbol] = longest
            chances[state, symbol] = _probability(child, seen, totals, history, symbol)
