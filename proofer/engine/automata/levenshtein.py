"""The universal Levenshtein automaton, and the forward-backward search that runs it.

A state is one integer. After `depth` letters of a word, bit `j` of byte `e` says that they are
`e` edits from the first `depth + j - 3` letters of the query. A letter enters only as its
characteristic vector, whose bit `j` says that the query has it at `depth + j - 3`. So the same
few shifts serve any query, in any script and of any length.

Most of a walk's cost lies near the start, where every edge is open. But a word within `k` edits
has at most `a` of them in its first part or at most `k - a - 1` in the rest. One walk forwards
and one backwards, each strict at first, therefore find every word.
"""

from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import Automaton
from proofer.engine.jit import int64, jit

MAX_DISTANCE = 3

# An edit moves a bit to the next byte, and by what it adds to the query's side less the word's.
_WORD_GAINS, _SAME_LENGTH, _QUERY_GAINS = 7, 8, 9
_EVERY_BYTE, _WINDOW = 0x01010101, 0x7F
_STATE, _BITS, _SWAPPING, _MERGING, _PARENT, _LETTER = range(6)

Limits = tuple[int, int, int, int]
"""The query's length, the distance, the length of the strict part, and the edits allowed in it."""


class Graph(NamedTuple):
    """An automaton as the search reads it. Unsigned indices spare Numba a test for negatives."""

    first_edge: Array  # uint32, by state
    final: Array  # bool, by state
    edges: Array  # uint32 rows: label, target, and the target's letters and lengths
    # A state's letters have bit `c % 32` for each label `c`, and bit 0 if it is final.
    # Its lengths have bit `-n % 32` if a word ends `n` letters on.


def graph_of(automaton: Automaton) -> Graph:
    """The automaton with a summary on each edge of what lies beyond, to turn back early."""
    final = automaton.tags > 0
    summary = np.stack([final, final], axis=1).astype(np.uint32)
    first_edge = automaton.first_edge.astype(np.uint32)
    edges = np.zeros((len(automaton.label), 4), np.uint32)
    edges[:, 0], edges[:, 1] = automaton.label, automaton.target
    _summarise(first_edge, edges, summary)
    return Graph(first_edge, final, edges)


@jit
def _summarise(first_edge: Array, edges: Array, summary: Array) -> None:
    for state in range(len(summary) - 1, -1, -1):
        for edge in range(first_edge[state], first_edge[state + 1]):
            letters, lengths = summary[edges[edge, 1], 0], summary[edges[edge, 1], 1]
            edges[edge, 2], edges[edge, 3] = letters, lengths
            summary[state, 0] |= 1 << (edges[edge, 0] & 31)
            summary[state, 1] |= lengths >> 1 | lengths << 31


def affordable(distance: int) -> Array:
    """For each set of bits at which a word could end, the bits that can still afford one."""
    ends, table = np.arange(_WINDOW + 1), np.zeros(_WINDOW + 1, np.int64)
    for edits in range(distance, -1, -1):
        table |= ends << 8 * edits
        ends = (ends | ends << 1 | ends >> 1) & _WINDOW
    return table


@jit
def search(
    graphs: tuple[Graph, Graph],
    chars: Array,
    offsets: Array,
    distance: int,
    operations: tuple[bool, bool, bool],
    affordable: Array,
    highest_label: int,
    separator: int,
    room: int,
) -> tuple[Array, Array]:
    """The words near each query, each followed by `separator`, and how many each query has.

    `operations` switches on transpositions, merges and splits. It stops at the first query that
    needs more `room` than is left.
    """
    nodes, steps = np.empty((room, 6), np.uint32), np.empty((room, 2), np.uint32)
    found, counts = np.empty(room, np.uint32), np.empty(len(offsets) - 1, np.uint32)
    vectors, query = np.empty(highest_label + 2, np.uint32), np.empty(len(chars) + 16, np.uint32)
    latest, earlier = np.empty(256, np.int64), np.empty(room, np.int64)
    vectors[:], latest[:], used = 0, -1, 0
    for number in range(len(counts)):
        start, size, kept = offsets[number], offsets[number + 1] - offsets[number], used
        counts[number] = 0
        for backward in range(2 if distance else 1):
            # The padding, and any letter above the highest, is one that no edge has.
            query[: size + 16] = highest_label + 1
            for place in range(size):
                char = chars[start + (size - 1 - place if backward else place)]
                if char <= highest_label:
                    query[MAX_DISTANCE + place] = char
            head = size // 2
            limits = (size, distance, size - head if backward else head, (distance - backward) // 2)
            graph = graphs[backward]
            hits = _walk(graph, query, limits, operations, affordable, vectors, nodes, steps)
            if hits < 0:
                return found[:kept], counts[:number]
            for hit in range(room - hits, room):
                node, length = steps[hit, 0], int64(steps[hit, 1])
                if used + length >= room:
                    return found[:kept], counts[:number]
                signature = 0
                for place in range(length):
                    found[used + (place if backward else length - 1 - place)] = nodes[node, _LETTER]
                    signature += nodes[node, _LETTER] * (place + 1 if backward else length - place)
                    node = nodes[node, _PARENT]
                found[used + length] = separator
                # Both walks may find a word. Those found so far are chained by their signatures.
                twin, place = latest[signature & 255], 0
                earlier[used] = twin
                while twin >= kept and place <= length:
                    if found[twin + place] == found[used + place]:
                        place += 1
                    else:
                        twin, place = earlier[twin], 0
                if twin < kept:
                    latest[signature & 255] = used
                    used += length + 1
                    counts[number] += 1
    return found[:used], counts


@jit
def _walk(
    graph: Graph,
    query: Array,
    limits: Limits,
    operations: tuple[bool, bool, bool],
    affordable: Array,
    vectors: Array,
    nodes: Array,
    steps: Array,
) -> int:
    """Go through the graph one depth at a time. The number of words found, or -1 if out of room.

    Each word's node and length end up at the back of `steps`. The inner loops write every row
    and count only the good ones, because a mispredicted branch costs more than the row.
    """
    first_edge, final, edges = graph
    size = limits[0]
    wanted = np.empty(_WINDOW + 1, np.uint32)  # the letters that some bits can match next
    wanted[0] = 0
    swaps, merges, splits = -int(operations[0]), -int(operations[1]), -int(operations[2])
    nodes[0, _BITS] = _skip(1 << MAX_DISTANCE, _allowed(0, limits, 0))
    nodes[0, _STATE] = nodes[0, _SWAPPING] = nodes[0, _MERGING] = 0
    low, high, depth, hits = 0, 1, 0, 0
    while low < high:
        allowed, later = _allowed(depth + 1, limits, 0), _allowed(depth + 2, limits, 0)
        masks = (allowed, _allowed(depth + 1, limits, 1), splits)
        can_edit = _allowed(depth + 2, limits, 1) >> _WORD_GAINS | later >> _SAME_LENGTH
        can_edit |= later >> _QUERY_GAINS & (swaps | splits) | merges
        last = size - depth + MAX_DISTANCE  # the bit of the query's end
        for bit in range(7):
            vectors[query[depth + bit]] |= 1 << bit
            letter = 1 if bit == last - 1 else 1 << (query[depth + 1 + bit] & 31)
            for lower in range(np.uint64(1 << bit)):
                wanted[np.uint64(1 << bit) + lower] = wanted[lower] | letter

        count = 0
        for node in range(np.uint64(low), np.uint64(high)):
            state, bits = nodes[node, _STATE], int64(nodes[node, _BITS])
            begin, end = first_edge[state], first_edge[state + np.uint32(1)]
            if high + hits + count + (end - begin) >= len(steps):
                return -1
            if last < 7 and bits >> last & _EVERY_BYTE and final[state]:
                hits += 1
                steps[len(steps) - hits, 0], steps[len(steps) - hits, 1] = node, depth
            # An edge is worth taking if it matches, or if what follows can after an edit.
            matching = _any_byte(bits | bits << 1 & swaps | nodes[node, _SWAPPING] >> 1)
            edited = _step(bits, 0, int64(nodes[node, _MERGING]), masks)
            free = edited & can_edit | bits << _WORD_GAINS & later & merges
            onward = wanted[np.uint64(_any_byte(edited))] | -(free != 0)
            for edge in range(begin, end):
                steps[np.uint64(count), 0], steps[np.uint64(count), 1] = node, edge
                count += (vectors[edges[edge, 0]] & matching | edges[edge, 2] & onward) != 0

        low = high
        for step in range(np.uint64(count)):
            node, edge, row = steps[step, 0], steps[step, 1], np.uint64(high)
            bits, vector = int64(nodes[node, _BITS]), vectors[edges[edge, 0]] * _EVERY_BYTE
            finished = nodes[node, _SWAPPING] & vector << 1 | nodes[node, _MERGING]
            ends = (edges[edge, 3] * 0x100000001) >> (-(last - 1) & 31) & _WINDOW
            reached = _step(bits, vector, finished, masks) & affordable[np.uint64(ends)]
            swapping = (bits & vector >> 1) << _SAME_LENGTH & later & swaps
            merging = bits << _WORD_GAINS & later & merges
            nodes[row, _STATE], nodes[row, _BITS] = edges[edge, 1], reached
            nodes[row, _SWAPPING], nodes[row, _MERGING] = swapping, merging
            nodes[row, _PARENT], nodes[row, _LETTER] = node, edges[edge, 0]
            onward = edges[edge, 2] & wanted[np.uint64(_any_byte(reached))]
            high += (onward | reached & can_edit | swapping | merging) != 0

        for bit in range(7):
            vectors[query[depth + bit]] = 0
        depth += 1
    return hits


@jit
def _step(bits: int, vector: int, finished: int, masks: tuple[int, int, int]) -> int:
    """The state after a letter. `finished` holds the two-letter edits that it completes."""
    allowed, allowed_extra, splits = masks
    consumed = bits & vector | bits << _SAME_LENGTH | bits << _QUERY_GAINS & splits | finished
    return _skip(consumed & allowed | bits << _WORD_GAINS & allowed_extra, allowed)


@jit
def _skip(bits: int, allowed: int) -> int:
    """Add what can be reached by skipping letters of the query."""
    for _ in range(MAX_DISTANCE):
        bits |= bits << _QUERY_GAINS & allowed
    return bits


@jit
def _allowed(depth: int, limits: Limits, leniency: int) -> int:
    """The bits that may be set at `depth`. An extra letter just after the strict part is free."""
    size, distance, strict, early = limits
    within = _bits_to(size - depth) * _EVERY_BYTE & (256 << 8 * distance) - 1
    return within & ~(_bits_to(strict - leniency - depth) * _EVERY_BYTE << 8 * (early + 1))


@jit
def _bits_to(place: int) -> int:
    count = place + MAX_DISTANCE + 1
    return _WINDOW if count > 7 else (1 << count) - 1 if count > 0 else 0


@jit
def _any_byte(bits: int) -> int:
    return (bits | bits >> 8 | bits >> 16 | bits >> 24) & _WINDOW
