"""A best-first beam walk of the dictionaries under a channel: what may have been printed here?

The walk reads the OCR's word from left to right. For each position it keeps the cheapest few
paths through the network, in order of cost. The automata's weights are pushed towards the start,
so a path already pays for the commonest word that it can still become.
"""

from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.automaton import COST_SCALE, Automaton, follow
from proofer.engine.jit import inlined, jit
from proofer.engine.network import WIDTH, Moves, Network, Place
from proofer.engine.strings import Packed
from proofer.engine.tokens import LONGEST_WORD

MOST_PARTS = 3
MOST_VARIANTS = 4
_SHORTEST_PART = 3  # of a compound
_LONGEST_RESULT = LONGEST_WORD + 16
_POOL = 1 << 15
_ANYWHERE, _START, _END, _JOINT, _COMPOUND = map(int, Place)

_PATH = np.dtype(
    [
        ("spelling", np.int64),  # a hash of what has been printed
        ("cost", np.float32),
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


class Beam(NamedTuple):
    width: int  # paths kept at each position
    spread: float  # how much dearer than the best of them a path may be
    results: int


class Found(NamedTuple):
    """One row a result. A word's results are together, cheapest first."""

    word: Array
    printed: Packed
    cost: Array
    source: Array  # which automaton had the last part
    tags: Array
    variants: Array  # [row, MOST_VARIANTS], filled up with -1


def walk(
    network: Network,
    start_costs: Array,
    tag_costs: Array,
    moves: Moves,
    words: Packed,
    limits: Array,
    beam: Beam,
) -> Found:
    """The cheapest explanations of each word that cost less than its limit."""
    word, chars, offsets, *details = _walk(
        *network,
        start_costs.astype(np.float32),
        tag_costs.astype(np.float32),
        moves,
        *words,
        limits.astype(np.float32),
        np.empty(_POOL, _PATH),
        *beam,
    )
    return Found(word, Packed(chars, offsets), *details)


@jit
def _admit(pool: Array, new: int, row: Array, bounds: Array, position: int, spread: float) -> int:
    """Sort path `new` into a position's row, whose last cell is its length. Returns 1 if kept."""
    size, cost = row[-1], pool[new].cost
    gap = min(size, len(row) - 2)
    for slot in range(size):
        rival = pool[row[slot]]
        if rival.spelling == pool[new].spelling and rival.state == pool[new].state:
            if rival.cost <= cost:
                return 0
            gap = slot
            break
    row[-1] = max(size, gap + 1)
    while gap and pool[row[gap - 1]].cost > cost:
        row[gap] = row[gap - 1]
        gap -= 1
    row[gap] = new
    bounds[position] = min(bounds[position], cost + spread)
    if row[-1] == len(row) - 1:
        bounds[position] = min(bounds[position], pool[row[-2]].cost)
    return int(new < _POOL - 1)


@inlined
def _branch(pool: Array, new: int, parent: int, state: int, cost: float, step: int) -> None:
    pool[new] = pool[parent]
    path = pool[new]
    path.parent, path.state, path.cost, path.step = parent, state, cost, step
    if step > 0:
        path.spelling = path.spelling * 1_000_003 + step
        path.letters += 1


@inlined
def _is_shouted(word: Array, symbol: Array, small: Array) -> bool:
    capitals = 0
    for char in word:
        capitals += small[symbol[min(char, 0xFFFF)]] > char
    return capitals >= 2 and 2 * capitals >= len(word)


@jit
def _walk(
    automaton: Automaton,
    starts: Array,
    start_costs: Array,
    tag_costs: Array,
    moves: Moves,
    chars: Array,
    offsets: Array,
    limits: Array,
    pool: Array,
    width: int,
    spread: float,
    results: int,
) -> tuple[Array, Array, Array, Array, Array, Array, Array]:
    first_edge, label, target, edge_cost, final_cost, tags = automaton
    symbol, small, swap, swap_printed, cheapest_swap, extra, lost, cheapest_lost = moves[:8]
    first, read, printed, lexical, move_cost, move_place, variant, capital = moves[8:]
    ended = len(tags) - 1
    room = len(limits) * results
    found_word, found_at = np.empty(room, np.int64), np.zeros(room + 1, np.int64)
    found_chars = np.empty(results * (len(chars) + 16 * len(limits)), np.uint32)
    found_cost, found_source = np.empty(room, np.float32), np.empty(room, np.int64)
    found_tags, found_variants = np.empty(room, np.uint8), np.full((room, MOST_VARIANTS), -1)
    rows = np.zeros((LONGEST_WORD + 2, width + 1), np.int32)
    bounds = np.empty(LONGEST_WORD + 2, np.float32)
    usable = np.empty((len(move_cost), 2), np.int64)
    backwards = np.empty(_LONGEST_RESULT + WIDTH, np.uint32)
    found = 0

    for number in range(len(limits)):
        word = chars[offsets[number] : offsets[number + 1]]
        size = len(word)
        if size > LONGEST_WORD or limits[number] <= 0:
            continue
        shouted = _is_shouted(word, symbol, small)
        for position in range(size + 2):
            rows[position, -1], bounds[position] = 0, limits[number]
        origin = pool[0]
        origin.spelling = origin.letters = origin.owed = origin.tags = 0
        origin.parts, new = 1, 1
        for source in range(len(starts)):
            if start_costs[source] < bounds[0]:
                _branch(pool, new, 0, starts[source], start_costs[source], 0)
                pool[new].source = source
                new += _admit(pool, new, rows[0], bounds, 0, spread)

        for position in range(size + 1):
            if not rows[position, -1]:
                continue
            onward = position + 1
            seen = symbol[min(word[position], 0xFFFF)] if position < size else 0
            # The longer moves that fit here, each with the position that it leads to.
            count = 0
            for group in (int(seen), len(first) - 2):
                for move in range(first[group], first[group + 1]):
                    reach = position
                    while reach < size and read[move, reach - position] == word[reach] != 0:
                        reach += 1
                    if not read[move, reach - position]:
                        usable[count, 0], usable[count, 1] = move, reach
                        count += 1

            slot = 0
            while slot < rows[position, -1]:
                parent = rows[position, slot]
                slot += 1
                path = pool[parent]
                state, cost = path.state, path.cost
                if cost > bounds[position]:
                    break
                capitals = int(shouted or path.letters == 0)

                if position == size and tags[state] and path.letters >= path.owed:
                    total = cost + final_cost[state] / COST_SCALE + tag_costs[tags[state]]
                    if total < bounds[onward]:
                        _branch(pool, new, parent, 0, total, 0)
                        pool[new].tags = path.tags if state == ended else tags[state]
                        new += _admit(pool, new, rows[onward], bounds, onward, spread)

                # One character read rightly, misread or lost. Often only the first is affordable.
                swaps = position < size and cost + cheapest_swap[seen] < bounds[onward]
                losses = cost + cheapest_lost < bounds[position] and path.letters < LONGEST_WORD
                low, high = first_edge[state], first_edge[state + 1]
                if not (swaps or losses):
                    low = follow(automaton, state, small[seen]) if seen else -1
                    high = low + (low >= 0)
                for edge in range(low, high):
                    meant = symbol[min(label[edge], 0xFFFF)]
                    base = cost + edge_cost[edge] / COST_SCALE
                    total = base + swap[capitals, seen, meant]
                    if position < size and meant and total < bounds[onward]:
                        step = swap_printed[seen, meant] if capitals else label[edge]
                        _branch(pool, new, parent, target[edge], total, step)
                        new += _admit(pool, new, rows[onward], bounds, onward, spread)
                    total = base + lost[capitals, meant]
                    if losses and total < bounds[position]:
                        _branch(pool, new, parent, target[edge], total, label[edge])
                        new += _admit(pool, new, rows[position], bounds, position, spread)

                if position < size and cost + extra[seen] < bounds[onward]:
                    _branch(pool, new, parent, state, cost + extra[seen], 0)
                    new += _admit(pool, new, rows[onward], bounds, onward, spread)

                for entry in range(count):
                    move, reach = usable[entry, 0], usable[entry, 1]
                    total, place = cost + move_cost[move], move_place[move]
                    if total >= bounds[reach] or (capital[move] and not capitals):
                        continue
                    if (place == _START and path.letters) or (state == ended and place < _JOINT):
                        continue
                    reached, letters = state, 0
                    while reached >= 0 and lexical[move, letters]:
                        edge = follow(automaton, reached, lexical[move, letters])
                        total += edge_cost[edge] / COST_SCALE if edge >= 0 else 0
                        reached = target[edge] if edge >= 0 else -1
                        letters += 1
                    if reached < 0:
                        continue
                    letters += path.letters
                    if place >= _END:
                        owed = _SHORTEST_PART if place == _COMPOUND else 1
                        if not tags[reached] or letters < max(owed, path.owed):
                            continue
                        total += final_cost[reached] / COST_SCALE + tag_costs[tags[reached]]
                    if place >= _JOINT and (path.parts == MOST_PARTS or reach == size):
                        continue
                    for source in range(len(starts) if place >= _JOINT else 1):
                        entered = total + (start_costs[source] if place >= _JOINT else 0)
                        if entered >= bounds[reach]:
                            continue
                        _branch(pool, new, parent, reached, entered, -1 - move)
                        child = pool[new]
                        child.letters = letters
                        if place == _END:
                            child.state, child.tags = ended, tags[reached]
                        elif place >= _JOINT:
                            child.state, child.source, child.letters = starts[source], source, 0
                            child.owed = _SHORTEST_PART if place == _COMPOUND else 1
                            child.parts += 1
                        for char in printed[move]:
                            if char:
                                child.spelling = child.spelling * 1_000_003 + char
                        new += _admit(pool, new, rows[reach], bounds, reach, spread)

        for slot in range(min(rows[size + 1, -1], results)):
            index = rows[size + 1, slot]
            found_word[found], found_cost[found] = number, pool[index].cost
            found_source[found], found_tags[found] = pool[index].source, pool[index].tags
            length = variants = 0
            while index and length < _LONGEST_RESULT:
                step, index = pool[index].step, pool[index].parent
                if step > 0:
                    backwards[length] = step
                    length += 1
                elif step < 0:
                    for char in printed[-1 - step, ::-1]:
                        backwards[length] = char
                        length += char != 0
                    if variant[-1 - step] >= 0 and variants < MOST_VARIANTS:
                        found_variants[found, variants] = variant[-1 - step]
                        variants += 1
            length = min(length, size + 16)
            for place in range(length):
                found_chars[found_at[found] + place] = backwards[length - 1 - place]
            found_at[found + 1] = found_at[found] + length
            found += 1

    return (
        found_word[:found],
        found_chars[: found_at[found]],
        found_at[: found + 1],
        found_cost[:found],
        found_source[:found],
        found_tags[:found],
        found_variants[:found],
    )
