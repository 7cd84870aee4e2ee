"""Daciuk's construction of a minimal automaton, with costs pushed towards the start.

While it runs, a state is a run of 64-bit entries: one for the word that ends there, then one
for each edge. Two states are equivalent exactly if their runs are equal.
"""

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.jit import jit
from proofer.engine.strings import Packed

# An entry is `(label + 1) << 40 | cost << 32 | target`, or `cost << 32 | tags` for an ending.
_LABEL, _COST, _TARGET = 40, 32, 0xFFFFFFFF
_NO_ENDING = 255 << _COST


def minimise(words: Packed, costs: Array, tags: Array) -> tuple[Array, ...]:
    """The fields of an `Automaton`. A repeated word gets its lowest cost and all its tags."""
    count = len(costs)
    order, shared = np.arange(count), np.zeros(count + 1, np.int64)
    _sort(*words, order, shared, np.empty(count, np.int32), np.empty((count + 1, 4), np.int64))

    prefixes = 1 + len(words.chars) - int(shared.sum())
    entries, runs = np.empty(2 * prefixes, np.int64), np.empty(prefixes + 1, np.int64)
    register = np.zeros(1 << (prefixes * 3 // 2).bit_length(), np.int32)
    endings = costs.astype(np.int64) << _COST | tags
    stack, bases = np.empty_like(entries), np.empty_like(runs)
    states = _merge(*words, order, shared, endings, entries, runs, register, stack, bases)

    # The start was closed last. Counting backwards makes it 0, and every edge lead upwards.
    entries, starts = entries[runs[states] :], runs[states::-1] - runs[states]
    endings, edges = entries[starts[:-1]], entries[entries >> _LABEL > 0]
    return (
        (starts - np.arange(states + 1)).astype(np.int32),
        ((edges >> _LABEL) - 1).astype(np.uint32),
        (states - (edges & _TARGET)).astype(np.int32),
        (edges >> _COST).astype(np.uint8),
        np.where(endings == _NO_ENDING, 0, endings >> _COST).astype(np.uint8),
        endings.astype(np.uint8),
    )


@jit
def _sort(
    chars: Array, offsets: Array, order: Array, shared: Array, keys: Array, tasks: Array
) -> None:
    """Multikey quicksort, which also learns how much each word shares with the one before."""
    tasks[0, 0], tasks[0, 1], tasks[0, 2], tasks[0, 3] = 0, len(order), 0, True
    waiting = 1 if len(order) > 1 else 0
    while waiting:
        waiting -= 1
        low, high, depth = tasks[waiting, 0], tasks[waiting, 1], tasks[waiting, 2]
        if tasks[waiting, 3]:
            for rank in range(low, high):
                place = offsets[order[rank]] + depth
                keys[rank] = np.int32(chars[place]) if place < offsets[order[rank] + 1] else -1
                if rank > low:
                    shared[rank] = depth
        pivot, below, rank, above = keys[(low + high) >> 1], low, low, high
        while rank < above:
            key, word = keys[rank], order[rank]
            if key > pivot:
                above -= 1
                keys[rank], order[rank] = keys[above], order[above]
                keys[above], order[above] = key, word
                continue
            if key < pivot:
                keys[rank], order[rank] = keys[below], order[below]
                keys[below], order[below] = key, word
                below += 1
            rank += 1
        for start, end, deeper in ((low, below, 0), (below, above, 1), (above, high, 0)):
            if end - start > 1 and not (deeper and pivot < 0):
                tasks[waiting, 0], tasks[waiting, 1] = start, end
                tasks[waiting, 2], tasks[waiting, 3] = depth + deeper, deeper
                waiting += 1


@jit
def _merge(
    chars: Array,
    offsets: Array,
    order: Array,
    shared: Array,
    endings: Array,
    entries: Array,
    runs: Array,
    register: Array,
    stack: Array,
    bases: Array,
) -> int:
    """Close each state once no later word can reach it, and return how many were distinct.

    The states along the current word are open, on `stack` from their `bases`. Closed ones fill
    `entries` from the back, where state `n` (counted from 1) is `runs[n]:runs[n - 1]`.
    """
    states, depth, top = 0, 0, 1
    runs[0], bases[0], stack[0] = len(entries), 0, _NO_ENDING
    for rank in range(len(order)):
        word = order[rank]
        while depth < offsets[word + 1] - offsets[word]:
            depth += 1
            bases[depth], stack[top] = top, _NO_ENDING
            top += 1
        old, new = stack[bases[depth]], endings[word]
        stack[bases[depth]] = (old if old < new else new) | (old | new) & 255

        while depth > shared[rank + 1]:
            base, cheapest, signature = bases[depth], 255, 0
            for entry in range(base, top):
                if stack[entry] >> _COST & 255 < cheapest:
                    cheapest = stack[entry] >> _COST & 255
            for entry in range(base, top):
                if stack[entry] != _NO_ENDING:
                    stack[entry] -= cheapest << _COST
                signature = (signature ^ stack[entry]) * 0x2545F4914F6CDD1D
                signature ^= signature >> 32

            while True:
                slot = signature & len(register) - 1
                twin = register[slot]
                if not twin:
                    states += 1
                    register[slot], runs[states] = states, runs[states - 1] - (top - base)
                    for entry in range(top - base):
                        entries[runs[states] + entry] = stack[base + entry]
                    break
                if runs[twin - 1] - runs[twin] == top - base:
                    entry = 0
                    while entry < top - base and entries[runs[twin] + entry] == stack[base + entry]:
                        entry += 1
                    if entry == top - base:
                        break
                signature += 1

            depth, top = depth - 1, base + 1
            label = np.int64(chars[offsets[word] + depth])
            stack[base] = (label + 1) << _LABEL | cheapest << _COST | register[slot]

    runs[states + 1] = runs[states] - top
    for entry in range(top):
        entries[runs[states + 1] + entry] = stack[entry]
    return states + 1
