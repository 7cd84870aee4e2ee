"""The paths that a walk keeps alive: for each position in the word, the most promising few."""

from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import COST_SCALE, Automaton, follow
from proofer.engine.jit import helper
from proofer.engine.text.tokens import LONGEST_WORD

LOOKAHEAD = 3
_MOST_PATHS = 1 << 15

_PATH = np.dtype(
    [
        ("spelling", np.int64),  # a hash of what has been printed
        ("cost", np.float32),
        ("outlook", np.float32),  # the cost, and the least that the next letters will add
        ("state", np.int32),
        ("parent", np.int32),
        ("step", np.int32),  # a printed code point, 0 for nothing, or -1 - the number of a move
        ("letters", np.int8),  # since the start of this part
        ("owed", np.int8),  # letters that this part must have
        ("parts", np.int8),
        ("source", np.int8),
        ("tags", np.uint8),
    ],
    align=True,
)
_POSITION = np.dtype(
    [
        ("letter", np.uint32),  # read here, in lower case
        ("repair", np.float32),  # the least that it costs not to take the letter as it stands
        ("bound", np.float32),  # no path as dear as this is kept
        ("size", np.int32),
    ]
)


class Beam(NamedTuple):
    width: int  # paths kept at each position
    spread: float  # how much dearer than the best of them a path may be
    results: int


class Frontier(NamedTuple):
    paths: Array  # path 0 is the origin of all
    positions: Array
    ranking: Array  # [position, place]: paths by outlook
    spread: float

    @classmethod
    def of(cls, beam: Beam) -> "Frontier":
        positions = LONGEST_WORD + 2 + LOOKAHEAD
        paths = np.empty(_MOST_PATHS, _PATH)
        paths[:1] = np.zeros(1, _PATH)
        ranking = np.zeros((positions, beam.width), np.int32)
        return cls(paths, np.zeros(positions, _POSITION), ranking, float(beam.spread))


@helper
def branch(paths: Array, new: int, parent: int, state: int, cost: float, step: int) -> None:
    """Draft path `new`, which goes one step further than `parent`."""
    paths[new] = paths[parent]
    path = paths[new]
    path.parent, path.state, path.cost, path.step = parent, state, cost, step
    if step > 0:
        path.spelling = path.spelling * 1_000_003 + step
        path.letters += 1


@helper
def outlook_of(
    automaton: Automaton, openings: Array, positions: Array, position: int, state: int, cost: float
) -> float:
    """The least that a path can cost a few letters on. Most misreadings lead nowhere at once."""
    outlook = np.inf
    for ahead in range(position, position + LOOKAHEAD):
        outlook = min(outlook, cost + positions[ahead].repair)
        letter = positions[ahead].letter
        edge = follow(automaton, state, letter) if openings[state] >> (letter & 31) & 1 else -1
        if edge < 0:
            if not letter and automaton.tags[state]:
                outlook = min(outlook, cost + automaton.final_cost[state] / COST_SCALE)
            return outlook
        state, cost = automaton.target[edge], cost + automaton.cost[edge] / COST_SCALE
    return min(outlook, cost)


@helper
def admit(frontier: Frontier, new: int, position: int, outlook: float) -> int:
    """Rank the drafted path `new` at a position. Returns 1 if it is kept, and else 0."""
    paths, ranking = frontier.paths, frontier.ranking
    path, here, width = paths[new], frontier.positions[position], ranking.shape[1]
    path.outlook = max(outlook, path.outlook)
    if path.outlook >= here.bound or new == _MOST_PATHS - 1:
        return 0
    gap = min(here.size, width - 1)
    for place in range(here.size):
        rival = paths[ranking[position, place]]
        if rival.spelling == path.spelling and rival.state == path.state:
            if rival.outlook <= path.outlook:
                return 0
            gap = place
            break
    here.size = max(here.size, gap + 1)
    while gap and paths[ranking[position, gap - 1]].outlook > path.outlook:
        ranking[position, gap] = ranking[position, gap - 1]
        gap -= 1
    ranking[position, gap] = new
    here.bound = min(here.bound, path.outlook + frontier.spread)
    if here.size == width:
        here.bound = min(here.bound, paths[ranking[position, width - 1]].outlook)
    return 1
