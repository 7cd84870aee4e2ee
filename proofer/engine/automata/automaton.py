"""A word list as a minimal weighted automaton, in flat arrays."""

from collections.abc import Iterator, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array, expand
from proofer.engine.automata.minimisation import minimise
from proofer.engine.jit import inlined, lean
from proofer.engine.strings import Packed, pack

COST_SCALE = 4
"""Costs are stored in quarters of a nat."""


class Automaton(NamedTuple):
    """State 0 is the start, and edges lead to higher states.

    The costs along a prefix add up to that of the cheapest word that begins with it.
    """

    first_edge: Array  # int32, by state; a state's edges end where the next one's begin
    label: Array  # uint32 code points, ascending within a state
    target: Array  # int32
    cost: Array  # uint8, by edge
    final_cost: Array  # uint8, by state
    tags: Array  # uint8, by state; 0 where no word ends


def build(words: Sequence[str], costs: Array | None = None, tags: Array | None = None) -> Automaton:
    """`costs` are in nats, and `tags` are not 0. Words may come in any order, and repeat."""
    return build_packed(pack(words), costs, tags)


def reverse(automaton: Automaton) -> Automaton:
    """The automaton of the same words spelled backwards, without their costs and tags."""
    states, steps = np.zeros(1, np.int64), list[tuple[Array, Array]]()
    spellings, lengths = [], []
    while len(states):
        paths = np.flatnonzero(automaton.tags[states])
        spelling = np.empty((len(paths), len(steps)), np.uint32)
        for place, (labels, parents) in enumerate(reversed(steps) if len(paths) else ()):
            spelling[:, place], paths = labels[paths], parents[paths]
        spellings.append(spelling.ravel())
        lengths.append(np.full(len(paths), len(steps)))
        first = automaton.first_edge[states]
        edges, parents = expand(first, automaton.first_edge[states + 1] - first)
        steps.append((automaton.label[edges], parents))
        states = automaton.target[edges]
    return build_packed(Packed(np.concatenate(spellings), np.concatenate([[0], *lengths]).cumsum()))


def build_packed(words: Packed, costs: Array | None = None, tags: Array | None = None) -> Automaton:
    count = len(words.offsets) - 1
    scaled = np.zeros(count) if costs is None else np.rint(np.asarray(costs) * COST_SCALE)
    tagged = np.ones(count, np.uint8) if tags is None else np.asarray(tags, np.uint8)
    return Automaton(*minimise(words, scaled.clip(0, 255), tagged))


def completions(automaton: Automaton, prefix: str) -> Iterator[tuple[float, str]]:
    """The words that begin with `prefix`, each after its cost in nats, the cheapest first."""
    ended = -1
    paths = [(0, "", 0)]
    while paths:
        cost, text, state = heappop(paths)
        if state == ended:
            yield cost / COST_SCALE, text
            continue
        if automaton.tags[state] and len(text) >= len(prefix):
            heappush(paths, (cost + int(automaton.final_cost[state]), text, ended))
        wanted = prefix[len(text) : len(text) + 1]
        for edge in range(automaton.first_edge[state], automaton.first_edge[state + 1]):
            if (char := chr(automaton.label[edge])) == wanted or not wanted:
                further = cost + int(automaton.cost[edge])
                heappush(paths, (further, text + char, int(automaton.target[edge])))


def look_up(automaton: Automaton, words: Sequence[str]) -> tuple[Array, Array]:
    """Each word's cost in nats and its tags: infinity and 0 if it is absent."""
    chars, offsets = pack(words)
    return look_up_spans(automaton, chars, offsets[:-1], offsets[1:])


def look_up_spans(
    automaton: Automaton, chars: Array, starts: Array, ends: Array
) -> tuple[Array, Array]:
    """The same for stretches of one text."""
    costs, tags = np.full(len(starts), np.inf, np.float32), np.zeros(len(starts), np.uint8)
    _look_up(automaton, chars, starts, ends, costs, tags)
    return costs, tags


@inlined
def follow(automaton: Automaton, state: int, code_point: int) -> int:
    """The edge that leaves `state` with this label, or -1."""
    low, high = automaton.first_edge[state], automaton.first_edge[state + 1]
    edge = -1
    while low < high:
        middle = (low + high) >> 1
        if automaton.label[middle] == code_point:
            edge, low = middle, high
        elif automaton.label[middle] < code_point:
            low = middle + 1
        else:
            high = middle
    return edge


@lean
def _look_up(
    automaton: Automaton, chars: Array, starts: Array, ends: Array, costs: Array, tags: Array
) -> None:
    for word in range(len(costs)):
        state = total = edge = 0
        for place in range(starts[word], ends[word]):
            edge = follow(automaton, state, chars[place])
            if edge < 0:
                break
            state, total = automaton.target[edge], total + automaton.cost[edge]
        if edge >= 0 and automaton.tags[state]:
            costs[word] = (total + automaton.final_cost[state]) / COST_SCALE
            tags[word] = automaton.tags[state]
