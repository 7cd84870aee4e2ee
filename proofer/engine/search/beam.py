"""The paths that a walk keeps alive: for each position in the word, the most promising few."""

from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import COST_SCALE
from proofer.engine.config import Beam
from proofer.engine.jit import Record, helper, int64
from proofer.engine.search.graph import FINAL, child_of
from proofer.engine.text.tokens import LONGEST_WORD

LOOKAHEAD = 3
MOST_PATHS = 1 << 15

_PATH = np.dtype(
    [
        ("spelling", np.uint32),  # a hash of what has been printed
        ("node", np.uint32),
        ("move", np.uint32),
        ("parent", np.uint16),
        ("cost", np.int16),
        ("letters", np.uint8),  # since the start of this part
        ("owed", np.uint8),  # letters that this part must have
        ("parts", np.uint8),
        ("dictionary", np.uint8),
        ("tags", np.uint8),
    ],
    align=True,
)
_POSITION = np.dtype(
    [
        ("symbol", np.uint16),  # read next
        ("letter", np.uint16),  # the same in lower case, or 0 after the word
        ("bit", np.uint8),
        ("repair", np.uint8),  # the least that it costs not to take the letter as it stands
        ("in_capitals", np.bool_),  # the word is in capitals
        ("last", np.bool_),
        ("size", np.int32),  # of its ranking
        ("paths", np.int32),  # made up to here
        ("limit", np.int32),  # the bound that it began with
        ("bound", np.int32),  # no path with an estimate as costly as this is kept
    ]
)


class Frontier(NamedTuple):
    """Position 0 lies before the word's beginning is read, and the last one after its end."""

    paths: Array  # path 0 is the origin of all
    positions: Array
    ranking: Array  # [position, place]: tickets, ascending
    spread: int

    @classmethod
    def of(cls, beam: Beam) -> "Frontier":
        positions = np.zeros(LONGEST_WORD + 3 + LOOKAHEAD, _POSITION)
        paths = np.empty(MOST_PATHS, _PATH)
        paths[:1] = np.zeros(1, _PATH)
        paths["letters"][0] = 1  # as if a word had just ended, so that a joint begins the first
        positions["size"][0] = positions["paths"][0] = 1
        ranking = np.zeros((len(positions), beam.width), np.int64)
        return cls(paths, positions, ranking, round(COST_SCALE * beam.spread))


@helper
def ticket_of(estimate: int, path: int, identity: int) -> int:
    """One number that ranks a path. Of two paths with the same identity, only the better stays."""
    return estimate << 48 | path << 32 | identity & 0xFFFFFFFF


@helper
def estimate_on(ticket: int) -> int:
    return ticket >> 48


@helper
def path_on(ticket: int) -> int:
    return ticket >> 32 & 0xFFFF


@helper
def estimate_of(
    nodes: Array, positions: Array, position: int, node: int, cost: int, owing: int
) -> int:
    """The least that a path can cost a few letters on. Most misreadings lead nowhere at once.

    `owing` is added if the very next letter must be repaired.
    """
    estimate = int64(positions[position].bound)
    for ahead in range(LOOKAHEAD):
        there = positions[position + ahead]
        estimate, owing = min(estimate, cost + there.repair + owing), 0
        if not there.letter and nodes[node].openings >> FINAL & 1:
            return min(estimate, cost + int64(nodes[node].final_cost))
        node = child_of(nodes, node, int64(there.letter), int64(there.bit))
        cost += int64(nodes[node].cost)
        if not node or cost >= estimate:
            return estimate
    return cost


@helper
def rank(ranking: Array, here: Record, position: int, ticket: int, spread: int) -> bool:
    """Insert a ticket unless its path has a better twin, and tighten the bound."""
    width = ranking.shape[1]
    gap = min(here.size, width - 1)
    for place in range(here.size):
        if not (ranking[position, place] ^ ticket) & 0xFFFFFFFF:
            if ranking[position, place] < ticket:
                return False
            gap = place
            break
    here.size = max(here.size, gap + 1)
    while gap and ranking[position, gap - 1] > ticket:
        ranking[position, gap] = ranking[position, gap - 1]
        gap -= 1
    ranking[position, gap] = ticket
    here.bound = min(here.bound, estimate_on(ticket) + spread)
    if here.size == width:
        here.bound = min(here.bound, estimate_on(ranking[position, width - 1]))
    return True
