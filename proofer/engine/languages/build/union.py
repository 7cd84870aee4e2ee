"""Adding words to a dictionary of millions without compiling it again."""

import numpy as np

from proofer.engine.arrays import Array, expand
from proofer.engine.automata.automaton import Automaton

_NEVER = 1000  # dearer than any path
_LABEL_BITS = 21


def union(first: Automaton, second: Automaton) -> Automaton:
    """The words of both, each at its lower cost and with the tags of both.

    Only the prefixes that the two share get new states. Where they part, an edge leads into a
    copy of the one that goes on, so the result is deterministic but not minimal.

    For {cat, cow} and {car}, the new states are the start, `c` and `ca`. From `c`, the edge `o`
    leads into the copy of the first. From `ca`, `t` does too, and `r` leads into the second.
    """
    sides = first, second
    # A row is a new state: the state of each side, then how much dearer each is than the other.
    pairs, made = np.zeros((1, 4), np.int64), 0
    levels = []
    while len(pairs):
        made += len(pairs)
        leaving = [_edges(side, pairs[:, n], pairs[:, n + 2]) for n, side in enumerate(sides)]
        keys = np.unique(np.concatenate([leaving[0][0], leaving[1][0]]))
        steps = np.tile([0, 0, _NEVER, _NEVER], (len(keys), 1))
        for n, (own_keys, targets, costs) in enumerate(leaving):
            rows = np.searchsorted(keys, own_keys)
            steps[rows, n], steps[rows, n + 2] = targets, costs
        cost, alive = steps[:, 2:].min(axis=1), steps[:, 2:] < _NEVER
        steps[:, 2:] -= cost[:, None]
        shared = alive.all(axis=1)
        following, numbers = np.unique(steps[shared], axis=0, return_inverse=True)
        # Old states are numbered below zero until it is known how many new ones come before them.
        target = -1 - np.where(alive[:, 0], steps[:, 0], steps[:, 1] + len(first.tags))
        target[shared] = made + numbers.ravel()
        degree = np.bincount(keys >> _LABEL_BITS, minlength=len(pairs))
        label = keys & (1 << _LABEL_BITS) - 1
        levels.append((degree, label, target, cost, *_endings(sides, pairs)))
        pairs = following

    degree, label, target, cost, final_cost, tags = map(np.concatenate, zip(*levels, strict=True))
    degrees = np.concatenate([[0], degree, np.diff(first.first_edge), np.diff(second.first_edge)])
    target = np.where(target < 0, made - 1 - target, target)
    every_target = [target, first.target + made, second.target + made + len(first.tags)]
    return Automaton(
        degrees.cumsum().astype(np.int32),
        np.concatenate([label.astype(np.uint32), first.label, second.label]),
        np.concatenate(every_target).astype(np.int32),
        np.concatenate([cost.astype(np.uint8), first.cost, second.cost]),
        np.concatenate([final_cost.astype(np.uint8), first.final_cost, second.final_cost]),
        np.concatenate([tags, first.tags, second.tags]),
    )


def _edges(automaton: Automaton, states: Array, surplus: Array) -> tuple[Array, Array, Array]:
    starts = automaton.first_edge[states]
    edges, owner = expand(starts, automaton.first_edge[states + 1] - starts)
    keys = owner << _LABEL_BITS | automaton.label[edges]
    return keys, automaton.target[edges], surplus[owner] + automaton.cost[edges]


def _endings(sides: tuple[Automaton, Automaton], pairs: Array) -> tuple[Array, Array]:
    tags = np.array([side.tags[pairs[:, n]] for n, side in enumerate(sides)])
    costs = [side.final_cost[pairs[:, n]] + pairs[:, n + 2] for n, side in enumerate(sides)]
    cheapest = np.where(tags, costs, _NEVER).min(axis=0)
    return np.where(cheapest < _NEVER, cheapest, 0), tags[0] | tags[1]
