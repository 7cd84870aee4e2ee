"""A beam walk of the dictionaries under a channel: what may have been printed here?

The walk reads the OCR's word from left to right. The automata's weights are pushed towards the
start, so a path already pays for the commonest word that it can still become.

Take `rnill`, where the channel reads `m` as `rn` for 4 nats. After `r`, the beam holds the faithful
path `r`, and costlier ones such as `t` and `f`. After `rn` the faithful path is gone, since no word
begins so; but the move `rn → m` arrives from two positions back, and costs 4 plus the commonest
word in `m`. That path then takes `ill` as it stands, and ends on `mill` at 4 plus its own cost.
"""

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.automata.automaton import COST_SCALE
from proofer.engine.config import Beam
from proofer.engine.jit import helper, int64, lean
from proofer.engine.search.beam import LOOKAHEAD, Frontier, path_on
from proofer.engine.search.drafts import WIDTH
from proofer.engine.search.graph import FINAL, WordGraph
from proofer.engine.search.moves import Moves
from proofer.engine.search.position import gather
from proofer.engine.strings import Packed
from proofer.engine.text.tokens import LONGEST_WORD

_MOST_VARIANTS = 4
_MOST_GROWTH = 16  # letters by which a result may be longer than its word
_HIGHEST_LIMIT = 1000  # in nats, so that costs fit a ticket

_RESULT = np.dtype(
    [
        ("word", np.int64),
        ("end", np.int64),  # of its characters
        ("cost", np.float32),
        ("dictionary", np.int8),  # which automaton had the last part
        ("tags", np.uint8),
        ("variants", np.int16, _MOST_VARIANTS),  # filled up with -1
    ],
    align=True,
)


def walk(
    graph: WordGraph, moves: Moves, words: Packed, limits: Array, beam: Beam
) -> tuple[Array, Packed]:
    """The cheapest explanations of each word within its limit, in order, and what they print."""
    results = np.empty(beam.results * len(limits), _RESULT)
    chars = np.empty(beam.results * (len(words.chars) + _MOST_GROWTH * len(limits)), np.uint32)
    bounds = np.rint(COST_SCALE * limits.clip(0, _HIGHEST_LIMIT)).astype(np.int64)
    found = _walk(graph, moves, *words, bounds, Frontier.of(beam), beam.results, results, chars)
    offsets = np.append(0, results["end"][:found])
    return results[:found], Packed(chars[: offsets[-1]], offsets)


@lean
def _walk(
    graph: WordGraph,
    moves: Moves,
    words: Array,
    offsets: Array,
    bounds: Array,
    frontier: Frontier,
    most_results: int,
    results: Array,
    chars: Array,
) -> int:
    paths, positions, ranking, _ = frontier
    found = written = 0
    for number in range(len(bounds)):
        word = words[offsets[number] : offsets[number + 1]]
        if len(word) > LONGEST_WORD:
            continue
        last, limit = len(word) + 2, bounds[number]
        reusable = _spell_in(graph.bit, moves, word, positions)
        for position in range(1, last + 1):
            here = positions[position]
            # Paths found for the last word serve again, unless its limit kept some of them out.
            if position > reusable or (here.bound == here.limit and limit > here.limit):
                here.limit, here.bound, here.size, reusable = limit, limit, 0, 0
                here.paths = gather(
                    graph, moves, frontier, position, int64(positions[position - 1].paths)
                )
        for place in range(min(positions[last].size, most_results)):
            result, path = results[found], path_on(ranking[last, place])
            room = chars[written : written + len(word) + _MOST_GROWTH]
            written += _spell_out(moves, paths, path, room, result.variants)
            result.word, result.end, result.cost = number, written, paths[path].cost / COST_SCALE
            result.dictionary, result.tags = paths[path].dictionary, paths[path].tags
            found += 1
    return found


@helper
def _spell_in(bit: Array, moves: Moves, word: Array, positions: Array) -> int:
    """Lay a word over the positions, and tell up to which one nothing in sight has changed."""
    beginning, end, capitals = moves.silent - 2, moves.silent - 1, 0
    for char in word:
        capitals += moves.small[moves.symbol[min(char, 0xFFFF)]] > char
    in_capitals, same = capitals >= 2 and 2 * capitals >= len(word), 0
    positions[0].symbol = beginning
    for place in range(len(word) + 1 + LOOKAHEAD):
        here, inside = positions[place + 1], place < len(word)
        seen = moves.symbol[min(word[place], 0xFFFF)] if inside else 0
        same += same == place and here.symbol == seen != 0 and here.in_capitals == in_capitals
        here.symbol, here.letter = seen if inside else end, max(moves.small[seen], inside)
        here.bit, here.repair = bit[here.letter] if inside else FINAL, moves.repair[seen]
        here.in_capitals, here.last = in_capitals, place > len(word)
    return same + 1 - LOOKAHEAD


@helper
def _spell_out(moves: Moves, paths: Array, path: int, chars: Array, variants: Array) -> int:
    """Write what a path prints and the variants that it uses, and return the length."""
    length = used = 0
    for place in range(_MOST_VARIANTS):
        variants[place] = -1
    while path:
        move, path = paths[path].move, int64(paths[path].parent)
        for back in range(WIDTH - 1, -1, -1):
            if moves.printed[move, back] and length < len(chars):
                chars[length] = moves.printed[move, back]
                length += 1
        if moves.moves[move].variant >= 0 and used < _MOST_VARIANTS:
            variants[used] = moves.moves[move].variant
            used += 1
    for place in range(length // 2):
        chars[place], chars[length - 1 - place] = chars[length - 1 - place], chars[place]
    return length
