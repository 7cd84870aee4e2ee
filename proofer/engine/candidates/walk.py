"""A best-first beam walk of the dictionaries under a channel: what may have been printed here?

The walk reads the OCR's word from left to right, and at each position extends the most promising
paths through the network first. The automata's weights are pushed towards the start, so a path
already pays for the commonest word that it can still become.
"""

from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import COST_SCALE, Automaton, follow
from proofer.engine.candidates.beam import LOOKAHEAD, Beam, Frontier, admit, branch, outlook_of
from proofer.engine.candidates.network import ALWAYS, FINAL, Moves, Network, Place
from proofer.engine.jit import helper, inlined, int64, lean
from proofer.engine.strings import Packed
from proofer.engine.text.tokens import LONGEST_WORD

MOST_PARTS = 3
MOST_VARIANTS = 4
_SHORTEST_PART = 3  # of a compound
_MOST_GROWTH = 16  # letters by which a result may be longer than its word
_DEAREST_REPAIR = 7.0
_ANYWHERE, _START, _END, _JOINT, _COMPOUND = map(int, Place)

_RESULT = np.dtype(
    [
        ("word", np.int64),
        ("end", np.int64),  # of its characters
        ("cost", np.float32),
        ("source", np.int8),  # which automaton had the last part
        ("tags", np.uint8),
        ("variants", np.int16, MOST_VARIANTS),  # filled up with -1
    ],
    align=True,
)


class _Terrain(NamedTuple):
    automaton: Automaton
    openings: Array
    starts: Array
    start_costs: Array
    tag_costs: Array


def walk(
    network: Network,
    start_costs: Array,
    tag_costs: Array,
    moves: Moves,
    words: Packed,
    limits: Array,
    beam: Beam,
) -> tuple[Array, Packed]:
    """The cheapest explanations of each word within its limit, in order, and what they print."""
    terrain = _Terrain(*network, start_costs.astype(np.float32), tag_costs.astype(np.float32))
    results = np.empty(beam.results * len(limits), _RESULT)
    chars = np.empty(beam.results * (len(words.chars) + _MOST_GROWTH * len(limits)), np.uint32)
    usable = np.empty((len(moves.cost), 3), np.int64)
    frontier, limits = Frontier.of(beam), limits.astype(np.float32)
    found = _walk(terrain, moves, *words, limits, frontier, usable, beam.results, results, chars)
    offsets = np.append(0, results["end"][:found])
    return results[:found], Packed(chars[: offsets[-1]], offsets)


@lean
def _walk(
    terrain: _Terrain,
    moves: Moves,
    words: Array,
    offsets: Array,
    limits: Array,
    frontier: Frontier,
    usable: Array,
    most_results: int,
    results: Array,
    chars: Array,
) -> int:
    found = written = 0
    for number in range(len(limits)):
        word = words[offsets[number] : offsets[number + 1]]
        if len(word) > LONGEST_WORD:
            continue
        _search(terrain, moves, word, limits[number], frontier, usable)
        done = len(word) + 1
        for place in range(min(frontier.positions[done].size, most_results)):
            result, path = results[found], frontier.ranking[done, place]
            room = chars[written : written + len(word) + _MOST_GROWTH]
            written += _spell_out(moves, frontier.paths, path, room, result.variants)
            result.word, result.end, result.cost = number, written, frontier.paths[path].cost
            result.source, result.tags = frontier.paths[path].source, frontier.paths[path].tags
            found += 1
    return found


@inlined
def _search(
    terrain: _Terrain, moves: Moves, word: Array, limit: float, frontier: Frontier, usable: Array
) -> None:
    """Leave the word's whole explanations at the position after its end."""
    automaton, paths, positions = terrain.automaton, frontier.paths, frontier.positions
    size, capitals = len(word), 0
    for position in range(size + 2 + LOOKAHEAD):
        here = positions[position]
        seen = moves.symbol[min(word[position], 0xFFFF)] if position < size else 0
        here.letter, here.bound, here.size = moves.small[seen], limit, 0
        here.repair = min(moves.repair[seen], _DEAREST_REPAIR)
        capitals += position < size and here.letter > word[position]
    shouted = capitals >= 2 and 2 * capitals >= size

    new = int64(1)
    for source in range(len(terrain.starts)):
        branch(paths, new, 0, terrain.starts[source], terrain.start_costs[source], 0)
        paths[new].source, paths[new].parts = source, 1
        new += admit(frontier, new, int64(0), np.float64(paths[new].cost))

    for position in range(size + 1):
        here, onward = positions[position], positions[position + 1]
        seen = moves.symbol[min(word[position], 0xFFFF)] if position < size else 0
        count = _find_usable(moves, word, position, seen, usable) if here.size else 0
        place = 0
        # Steps that read nothing rank their paths later at this same position.
        while place < here.size and paths[frontier.ranking[position, place]].outlook <= here.bound:
            parent = frontier.ranking[position, place]
            path, place = paths[parent], place + 1
            state, cost = int64(path.state), np.float64(path.cost)
            capital = int(shouted or path.letters == 0)

            if position < size and cost + moves.extra[seen] < onward.bound:
                total = cost + moves.extra[seen]
                branch(paths, new, parent, state, total, 0)
                new += admit(
                    frontier,
                    new,
                    position + 1,
                    outlook_of(automaton, terrain.openings, positions, position + 1, state, total),
                )
            elif position == size and automaton.tags[state] and path.letters >= path.owed:
                total = cost + _ending_cost(terrain, state)
                branch(paths, new, parent, 0, total, 0)
                paths[new].tags = (
                    path.tags if state == len(automaton.tags) - 1 else automaton.tags[state]
                )
                new += admit(frontier, new, position + 1, total)

            # One character read rightly, misread or lost. Often only the first is affordable.
            swaps = position < size and cost + moves.cheapest_swap[seen] < onward.bound
            losses = cost + moves.cheapest_lost < here.bound and path.letters < LONGEST_WORD
            low, high = automaton.first_edge[state], automaton.first_edge[state + 1]
            if not (swaps or losses):
                low = follow(automaton, state, here.letter)
                high = low + (low >= 0)
            for edge in range(low, high):
                label, target = automaton.label[edge], int64(automaton.target[edge])
                meant = moves.symbol[min(label, 0xFFFF)]
                base = cost + automaton.cost[edge] / COST_SCALE
                total = base + moves.swap[capital, seen, meant]
                if position < size and meant and total < onward.bound:
                    outlook = outlook_of(
                        automaton, terrain.openings, positions, position + 1, target, total
                    )
                    if outlook < onward.bound:
                        step = moves.swap_printed[seen, meant] if capital else label
                        branch(paths, new, parent, target, total, step)
                        new += admit(frontier, new, position + 1, outlook)
                total = base + moves.lost[capital, meant]
                if losses and total < here.bound:
                    outlook = outlook_of(
                        automaton, terrain.openings, positions, position, target, total
                    )
                    if outlook < here.bound:
                        branch(paths, new, parent, target, total, label)
                        new += admit(frontier, new, position, outlook)

            openings = terrain.openings[state]
            for entry in range(count):
                move, reach, needs = usable[entry, 0], usable[entry, 1], usable[entry, 2]
                affordable = needs & openings and cost + moves.cost[move] < positions[reach].bound
                if affordable and moves.capital[move] <= capital:
                    new = _make_move(
                        terrain, moves, move, frontier, parent, new, reach, reach == size
                    )


@helper
def _ending_cost(terrain: _Terrain, state: int) -> float:
    automaton = terrain.automaton
    cost: float = (
        automaton.final_cost[state] / COST_SCALE + terrain.tag_costs[automaton.tags[state]]
    )
    return cost


@helper
def _find_usable(moves: Moves, word: Array, position: int, seen: int, usable: Array) -> int:
    """List the longer moves that fit here, with where each leads and what it needs of a state."""
    count = 0
    for group in (int64(seen), len(moves.first) - 2):
        for move in range(moves.first[group], moves.first[group + 1]):
            reach = position
            while reach < len(word) and moves.read[move, reach - position] == word[reach] != 0:
                reach += 1
            if not moves.read[move, reach - position]:
                first = moves.lexical[move, 0]
                needs = (
                    1 << (first & 31) if first else FINAL if moves.place[move] >= _END else ALWAYS
                )
                usable[count, 0], usable[count, 1], usable[count, 2] = move, reach, needs
                count += 1
    return count


@helper
def _make_move(
    terrain: _Terrain,
    moves: Moves,
    move: int,
    frontier: Frontier,
    parent: int,
    new: int,
    reach: int,
    last: bool,
) -> int:
    """Extend a path by a many-to-many confusion, an old spelling or a joint between words."""
    automaton, paths = terrain.automaton, frontier.paths
    path, place, ended = paths[parent], moves.place[move], len(automaton.tags) - 1
    state, cost, letters = path.state, path.cost + moves.cost[move], 0
    if (place == _START and path.letters) or (state == ended and place < _JOINT):
        return new
    while moves.lexical[move, letters]:
        edge = follow(automaton, state, moves.lexical[move, letters])
        if edge < 0:
            return new
        state, cost = automaton.target[edge], cost + automaton.cost[edge] / COST_SCALE
        letters += 1
    letters += path.letters
    owed = _SHORTEST_PART if place == _COMPOUND else 1
    if place >= _END:
        if not automaton.tags[state] or letters < max(owed, path.owed):
            return new
        cost += _ending_cost(terrain, state)
    joins = place >= _JOINT
    if joins and (path.parts == MOST_PARTS or last):
        return new
    for source in range(len(terrain.starts) if joins else 1):
        target = terrain.starts[source] if joins else ended if place == _END else state
        total = cost + terrain.start_costs[source] if joins else cost
        if total >= frontier.positions[reach].bound:
            continue
        branch(paths, new, parent, target, total, -1 - move)
        child = paths[new]
        child.letters, child.tags = letters, automaton.tags[state]
        if joins:
            child.source, child.letters, child.owed, child.parts = source, 0, owed, path.parts + 1
        for char in moves.printed[move]:
            child.spelling = child.spelling * 1_000_003 + char if char else child.spelling
        new += admit(
            frontier,
            new,
            reach,
            outlook_of(automaton, terrain.openings, frontier.positions, reach, target, total),
        )
    return new


@helper
def _spell_out(moves: Moves, paths: Array, path: int, chars: Array, variants: Array) -> int:
    """Write what a path prints and the variants that it uses, and return the length."""
    length = used = 0
    for place in range(MOST_VARIANTS):
        variants[place] = -1
    while path:
        step, path = paths[path].step, paths[path].parent
        for back in range(moves.printed.shape[1] if step < 0 else 1):
            char = moves.printed[-1 - step, -1 - back] if step < 0 else step
            if char and length < len(chars):
                chars[length] = char
                length += 1
        if step < 0 and moves.variant[-1 - step] >= 0 and used < MOST_VARIANTS:
            variants[used] = moves.variant[-1 - step]
            used += 1
    for place in range(length // 2):
        chars[place], chars[length - 1 - place] = chars[length - 1 - place], chars[place]
    return length
