"""Dictionaries side by side, laid out so that a walk reads one record for each letter it takes."""

from collections.abc import Sequence
from string import ascii_lowercase
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import COST_SCALE, Automaton
from proofer.engine.jit import count_bits, helper, int64, lean
from proofer.engine.languages import ADDED, CAPITAL, COUNTED, LOWER, SUSPECT

CURATED = LOWER | CAPITAL | ADDED

# A node's openings have a bit for each letter that may follow, and then these.
LETTER_BITS = 60
FINAL, ALWAYS, LAST_SIBLING = range(LETTER_BITS, LETTER_BITS + 3)

ENDED = 0
"""The node after a whole word, where only a joint or the end may follow."""

_NODE = np.dtype(
    [
        ("openings", np.int64),
        ("first_child", np.uint32),
        ("letter", np.uint16),
        ("cost", np.uint8),
        ("final_cost", np.uint8),
    ]
)

# Frequency lists are polluted with OCR errors, so a word that only they have is discounted.
_TAGS = np.arange(256)
_TAG_COSTS = np.select([_TAGS & CURATED > 0, _TAGS & SUSPECT > 0, _TAGS == COUNTED], [0, 5, 1.5])
_USUAL_LETTERS = [*map(ord, ascii_lowercase + "'-"), *range(ord("а"), ord("я") + 1)]


class WordGraph(NamedTuple):
    """A node is an automaton's edge together with the state that it leads to."""

    bit: Array  # by code point, ascending; a rare letter shares the bit of a common one
    nodes: Array
    tags: Array  # by node
    starts: Array

    @classmethod
    def of(cls, automata: Sequence[Automaton]) -> "WordGraph":
        samples = [automaton.label[:: 1 + len(automaton.label) // 50_000] for automaton in automata]
        letters, counts = np.unique(np.concatenate([*samples, _USUAL_LETTERS]), return_counts=True)
        common = np.sort(letters[np.argsort(-counts, kind="stable")[:LETTER_BITS]])
        bit = np.searchsorted(common[:-1], np.arange(0x10000)).astype(np.uint8)
        ended = np.array([(1 << FINAL | 1 << ALWAYS, 0, 0, 0, 0)], _NODE)
        return cls(bit, ended, np.zeros(1, np.uint8), np.zeros(0, np.int64)).extended(*automata)

    def emptied(self) -> "WordGraph":
        """With no words, but with the same bits, so that the same moves fit."""
        return WordGraph(self.bit, self.nodes[:1], self.tags[:1], self.starts[:0])

    def extended(self, *automata: Automaton) -> "WordGraph":
        starts = np.cumsum([len(self.nodes), *(1 + len(part.label) for part in automata)])
        nodes, tags = np.empty(starts[-1], _NODE), np.empty(starts[-1], np.uint8)
        # As bytes, since NumPy copies records field by field.
        nodes[: starts[0]].view(np.uint8)[:] = self.nodes.view(np.uint8)
        tags[: starts[0]] = self.tags
        for automaton, start in zip(automata, starts, strict=False):
            openings = np.empty(len(automaton.tags), np.int64)
            _lay_out(automaton, self.bit, COST_SCALE * _TAG_COSTS, openings, nodes, tags, start)
        return WordGraph(self.bit, nodes, tags, np.append(self.starts, starts[:-1]))


@lean
def _lay_out(
    automaton: Automaton,
    bit: Array,
    tag_costs: Array,
    openings: Array,
    nodes: Array,
    tags: Array,
    start: int,
) -> None:
    first_edge, label, target, cost, final_cost, state_tags = automaton
    for state in range(len(openings)):
        openings[state] = 1 << ALWAYS | (state_tags[state] > 0) << FINAL
        for edge in range(first_edge[state], first_edge[state + 1]):
            openings[state] |= 1 << int64(bit[min(label[edge], 0xFFFF)])
    for edge in range(-1, len(label)):
        node, state = nodes[start + 1 + edge], target[edge] if edge >= 0 else 0
        node.openings, node.first_child = openings[state], start + 1 + first_edge[state]
        node.letter, node.cost = (min(label[edge], 0xFFFF), cost[edge]) if edge >= 0 else (0, 0)
        node.final_cost = min(final_cost[state] + tag_costs[state_tags[state]], 255)
        tags[start + 1 + edge] = state_tags[state]
    for state in range(len(openings)):
        nodes[start + first_edge[state + 1]].openings |= 1 << LAST_SIBLING


@helper
def child_of(nodes: Array, node: int, letter: int, bit: int) -> int:
    """The node that `letter` leads to, or 0. `bit` is the letter's."""
    openings = nodes[node].openings
    if not openings >> bit & 1:
        return 0
    child: int = nodes[node].first_child + count_bits(openings & ((1 << bit) - 1))
    while nodes[child].letter != letter:
        if nodes[child].letter > letter or nodes[child].openings >> LAST_SIBLING:
            return 0
        child += 1
    return child
