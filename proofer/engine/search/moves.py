"""The steps that a walk may take, indexed so that it only ever looks at those it can afford."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array, expand, group_min, offsets_of
from proofer.engine.automata.automaton import COST_SCALE
from proofer.engine.channel.channel import Channel
from proofer.engine.channel.symbols import Symbols
from proofer.engine.channel.variants import Place, Variant
from proofer.engine.search.drafts import (
    CAPITAL,
    EITHER,
    WIDTH,
    drafts_of,
    exact_drafts,
    noisy_drafts,
)
from proofer.engine.search.graph import ALWAYS, ENDED, FINAL, WordGraph
from proofer.engine.strings import code_points_of, numbered

OPENINGS = 64
MOST_SLACK = 63

_COSTLIEST_REPAIR = 7.0
_HASH_BASE = 1_000_003

_MOVE = np.dtype(
    [
        ("scale", np.uint32),  # these two extend the hash of a path's spelling
        ("spelling", np.uint32),
        ("target", np.uint32),  # the node after a move that ends a word
        ("cost", np.int16),
        ("variant", np.int16),
        ("place", np.uint8),
        ("cases", np.uint8),
        ("dictionary", np.uint8),  # the automaton that a joint leads to
        ("lexical", np.uint16, WIDTH),
    ],
    align=True,
)
_CHEAPEST = np.dtype([("letter", np.uint8), ("other", np.uint8)])  # "letter" takes just that one


class Moves(NamedTuple):
    """Costs are in the automata's units. Moves that read the same string form a group.

    Group n reads symbol n faithfully, the next two a word's beginning and its end, and `silent`
    reads nothing. The others are found from `silent` by reading backwards.
    """

    symbol: Array
    small: Array  # [symbol]: the code point of its lower case
    repair: Array  # [symbol]: the least that it costs not to take it as it stands
    silent: int
    longer: Array  # [group, symbol]: the group that reads the symbol and then this, or 0
    affordable: Array  # [group, slack]: the openings that its moves of at most that cost need
    cheapest: Array  # [group, opening]: the costs of its cheapest moves
    first: Array  # [group * OPENINGS + opening]: where those moves begin, the cheapest first
    moves: Array
    printed: Array  # [move, WIDTH]


def exact_moves(
    graph: WordGraph,
    dictionary_costs: Array,
    symbols: Symbols,
    variants: Sequence[Variant],
    costs: Array,
) -> Moves:
    """Moves that misread nothing, for parsing a lower-case word as it stands."""
    drafts = exact_drafts(variants, costs)
    return _tabulate(graph, dictionary_costs, symbols, np.zeros(len(symbols)), drafts)


def noisy_moves(
    graph: WordGraph,
    dictionary_costs: Array,
    channel: Channel,
    variants: Sequence[Variant],
    costs: Array,
) -> Moves:
    """Print as a variant of the dictionary, and OCR as noise on the print."""
    drafts = noisy_drafts(channel, variants, costs)
    return _tabulate(
        graph, dictionary_costs, channel.symbols, channel.costs.swap.diagonal(), drafts
    )


def _tabulate(
    graph: WordGraph,
    dictionary_costs: Array,
    symbols: Symbols,
    faithful_costs: Array,
    drafts: Array,
) -> Moves:
    chars, small = np.array(symbols.chars), np.array([char.lower()[0] for char in symbols.chars])
    cases = np.where(small == chars, EITHER, CAPITAL) * (chars != "")
    faithful = drafts_of(printed=chars, lexical=small, cost=faithful_costs, cases=cases)
    edges = drafts_of(place=np.array([Place.JOINT, Place.END]))
    silent = len(faithful) + len(edges)
    group, longer = _groups_of(drafts["read"].tolist(), symbols, silent)
    group, every = np.append(range(silent), group), np.concatenate([faithful, edges, drafts])

    # A joint is one move for each automaton that may follow it.
    copies = np.where(every["place"] >= Place.JOINT, len(dictionary_costs), 1) * (group >= 0)
    dictionary, draft = expand(np.zeros_like(group), copies)
    group, every = group[draft], every[draft]
    moves = _as_moves(every, dictionary, graph.starts, dictionary_costs)

    letter, ends = moves["lexical"][:, 0], moves["place"] >= Place.END
    opening = np.where(letter, graph.bit[letter], np.where(ends, FINAL, ALWAYS))
    bucket = group * OPENINGS + opening
    order = np.argsort(bucket << 16 | moves["cost"], kind="stable")
    affordable = np.zeros((len(longer), MOST_SLACK + 1), np.int64)
    np.bitwise_or.at(affordable, (group, np.minimum(moves["cost"], MOST_SLACK)), 1 << opening)
    other = ends | (moves["lexical"][:, 1] > 0)
    cheapest = group_min(2 * bucket + other, moves["cost"], 2 * len(longer) * OPENINGS, 255)
    return Moves(
        symbols.table,
        small.view(np.uint32),
        _repair_costs(symbols, small.view(np.uint32), drafts),
        silent,
        longer,
        np.bitwise_or.accumulate(affordable, axis=1),
        cheapest.astype(np.uint8).view(_CHEAPEST).reshape(-1, OPENINGS),
        offsets_of(bucket, len(longer) * OPENINGS).astype(np.uint32),
        moves[order],
        code_points_of(every["printed"])[order],
    )


def _as_moves(drafts: Array, dictionary: Array, starts: Array, dictionary_costs: Array) -> Array:
    moves, joins = np.zeros(len(drafts), _MOVE), drafts["place"] >= Place.JOINT
    for name in ("variant", "place", "cases"):
        moves[name] = drafts[name]
    moves["cost"] = _scaled(drafts["cost"] + joins * dictionary_costs[dictionary])
    moves["dictionary"], moves["target"] = dictionary, np.where(joins, starts[dictionary], ENDED)
    moves["lexical"] = np.minimum(code_points_of(drafts["lexical"]), 0xFFFF)
    scale, spelling = np.ones(len(moves), np.int64), np.zeros(len(moves), np.int64)
    for column in code_points_of(drafts["printed"]).T:
        factor = np.where(column, _HASH_BASE, 1)
        scale, spelling = scale * factor, spelling * factor + column
    moves["scale"], moves["spelling"] = scale, spelling
    return moves


def _groups_of(reads: Sequence[str], symbols: Symbols, silent: int) -> tuple[Array, Array]:
    """The group of each read string, or -1 if the book cannot have it; and the table `longer`."""
    distinct, place = numbered(reads)
    possible = [read for read in distinct if all(map(symbols.number.__contains__, read))]
    endings = dict.fromkeys(read[start:] for read in possible for start in range(len(read)))
    group = {read: number for number, read in enumerate(["", *endings], silent)}
    longer = np.zeros((silent + len(group), silent), np.uint32)
    shorter, first = [group[read[1:]] for read in endings], [symbols.number[r[0]] for r in endings]
    longer[shorter, first] = np.arange(silent + 1, len(longer))
    return np.array([group.get(read, -1) for read in distinct], np.int64)[place], longer


def _repair_costs(symbols: Symbols, small: Array, drafts: Array) -> Array:
    read = symbols.encode(code_points_of(drafts["read"]))
    changes = (small[read] != code_points_of(drafts["lexical"])).any(axis=1) & (read[:, 0] > 0)
    # A longer move fits only some of the words, so it counts as a little costlier.
    longer = (read[:, 1] + code_points_of(drafts["printed"])[:, 1] > 0) | (drafts["variant"] >= 0)
    costs = (drafts["cost"] + 2 * longer)[changes]
    return _scaled(group_min(read[changes, 0], costs, len(symbols), _COSTLIEST_REPAIR))


def _scaled(nats: Array) -> Array:
    scaled: Array = np.rint(COST_SCALE * nats.clip(0, 100)).astype(np.int64)
    return scaled
