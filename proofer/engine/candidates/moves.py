"""Every step that a walk may take, indexed so that it only ever looks at those it can afford."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array, expand, group_min, offsets_of
from proofer.engine.automata.automaton import COST_SCALE
from proofer.engine.candidates.channel import Channel
from proofer.engine.candidates.network import ALWAYS, ENDED, FINAL, Network
from proofer.engine.candidates.symbols import Symbols
from proofer.engine.candidates.variants import FINAL_MARKS, Place, Variant
from proofer.engine.strings import code_points_of, numbered

WIDTH = 8  # room for the longest side of a move, and a zero after it
BITS = 64
MOST_SLACK = 63
SMALL, CAPITAL = 1, 2  # a move may be made where only small letters are expected, or capitals too

_DEAREST_MOVE = 10.5
_LEAST_SAVING = 0.5  # a rule that single characters explain nearly as well finds nothing new
_DEAREST_REPAIR = 7.0
_MISREADINGS_OF_A_VARIANT = 8
_HASH_BASE = 1_000_003

_DRAFT = np.dtype(
    [
        ("read", f"U{WIDTH}"),
        ("printed", f"U{WIDTH}"),
        ("lexical", f"U{WIDTH}"),  # as the dictionary spells it
        ("cost", np.float32),
        ("place", np.uint8),
        ("variant", np.int16),
        ("cases", np.uint8),
    ]
)
_MOVE = np.dtype(
    [
        ("scale", np.uint32),  # these two extend the hash of a path's spelling
        ("spelling", np.uint32),
        ("target", np.uint32),  # the node after a move that ends a word
        ("cost", np.int16),
        ("variant", np.int16),
        ("place", np.uint8),
        ("cases", np.uint8),
        ("source", np.uint8),  # the automaton that a joint leads to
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
    first: Array  # [group * BITS + opening]: where those moves begin, the cheapest first
    moves: Array
    printed: Array  # [move, WIDTH]


def exact_moves(
    network: Network,
    symbols: Symbols,
    variants: Sequence[Variant],
    costs: Array,
    source_costs: Array,
) -> Moves:
    """Moves that misread nothing, for parsing a lower-case word as it stands."""
    drafts = [
        (printed, printed, modern, cost, place, number, SMALL | CAPITAL)
        for number, ((modern, printed, place), cost) in enumerate(zip(variants, costs, strict=True))
    ]
    return _tabulate(
        network, source_costs, symbols, np.zeros(len(symbols)), np.array(drafts, _DRAFT)
    )


def noisy_moves(
    network: Network,
    channel: Channel,
    variants: Sequence[Variant],
    costs: Array,
    source_costs: Array,
) -> Moves:
    """Print as a variant of the dictionary, and OCR as noise on the print."""
    drafts = []
    misreadings = cache(lambda char: channel.misreadings(char, _MISREADINGS_OF_A_VARIANT))
    for number, ((modern, spelled, place), cost) in enumerate(zip(variants, costs, strict=True)):
        for printed in dict.fromkeys((spelled, spelled.capitalize(), spelled.upper())):
            drafts += [
                (read, printed, modern, cost + noise, place, number, _cases(printed))
                for read, noise in _readings(misreadings, printed, _DEAREST_MOVE + 3 - cost)
                if read or printed not in FINAL_MARKS
            ]
    every = np.concatenate([np.array(drafts, _DRAFT), _rules(channel), *_slips(channel)])
    return _tabulate(network, source_costs, channel.symbols, channel.costs.swap.diagonal(), every)


def _cases(printed: str) -> int:
    return SMALL | CAPITAL if printed == printed.lower() else CAPITAL


def _readings(
    misreadings: Callable[[str], list[tuple[str, float]]], printed: str, budget: float
) -> Iterator[tuple[str, float]]:
    """`printed` read rightly, and with each likely misreading of one of its characters."""
    yield printed, 0
    for place, char in enumerate(printed):
        for read, cost in misreadings(char):
            if cost < budget:
                yield printed[:place] + read + printed[place + 1 :], cost


def _drafts(**columns: Array | str | float) -> Array:
    drafts = np.zeros(np.broadcast(*columns.values()).shape, _DRAFT)
    drafts["variant"] = -1
    for name, column in columns.items():
        drafts[name] = column
    return drafts


def _rules(channel: Channel) -> Array:
    """The many-to-many confusions. Those that print a space are left to the joints."""
    rules = channel.telling_rules(_LEAST_SAVING)
    read, printed, cost = channel.read[rules], channel.printed[rules], channel.cost[rules]
    lexical = np.strings.lower(printed)
    cases = np.where(lexical == printed, SMALL | CAPITAL, CAPITAL)
    drafts = _drafts(read=read, printed=printed, lexical=lexical, cost=cost, cases=cases)
    useful: Array = drafts[(cost < _DEAREST_MOVE) & (np.strings.count(printed, " ") == 0)]
    return useful


def _slips(channel: Channel) -> Iterator[Array]:
    """One character added, lost or misread. Where a capital may stand, the likelier case does."""
    symbols, costs = channel.symbols, channel.costs
    chars = np.array(symbols.chars)
    yield _drafts(read=chars[1:], cost=costs.extra[1:], cases=SMALL | CAPITAL)

    small = np.flatnonzero([char.isalpha() and char == char.lower() for char in symbols.chars])
    small = np.append(small, symbols.encode(np.array([ord("'"), ord("-")])))
    small = small[small > 0]
    big = symbols.other_case[small]
    # Symbol 0 is the empty string, so its row holds the losses.
    as_small, as_big = costs.swap[:, small], costs.swap[:, big]
    as_small[0], as_big[0] = costs.lost[small], np.inf
    both = _drafts(read=chars[:, None], printed=chars[small], lexical=chars[small], cost=as_small)
    both["cases"] = np.where(as_big < as_small, SMALL, SMALL | CAPITAL)
    yield both[chars[:, None] != chars[small]]
    both["printed"], both["cost"], both["cases"] = chars[big], as_big, CAPITAL
    yield both[(as_big < as_small) & (chars[:, None] != chars[big])]


def _tabulate(
    network: Network, source_costs: Array, symbols: Symbols, faithful_costs: Array, drafts: Array
) -> Moves:
    chars, small = np.array(symbols.chars), np.array([char.lower()[0] for char in symbols.chars])
    cases = np.where(small == chars, SMALL | CAPITAL, CAPITAL) * (chars != "")
    faithful = _drafts(printed=chars, lexical=small, cost=faithful_costs, cases=cases)
    edges = _drafts(place=np.array([Place.JOINT, Place.END]), cases=SMALL | CAPITAL)
    silent, repair = (
        len(faithful) + len(edges),
        _repair_costs(symbols, small.view(np.uint32), drafts),
    )
    reads, read = numbered(drafts["read"].tolist())
    groups, longer = _groups_of(reads, symbols, silent)
    drafts, group = (
        np.concatenate([faithful, edges, drafts]),
        np.append(range(silent), groups[read]),
    )

    # A joint is one move for each automaton that may follow it.
    joins = drafts["place"] >= Place.JOINT
    source, draft = expand(
        np.zeros_like(group), np.where(joins, len(source_costs), 1) * (group >= 0)
    )
    drafts, group, joins = drafts[draft], group[draft], joins[draft]
    drafts["cost"] += joins * source_costs[source]
    moves = _as_moves(drafts)
    moves["source"], moves["target"] = source, np.where(joins, network.starts[source], ENDED)

    ends, letter = moves["place"] >= Place.END, moves["lexical"][:, 0]
    opening = np.where(letter, network.bit[letter], np.where(ends, FINAL, ALWAYS))
    shelf = group * BITS + opening
    order = np.argsort(shelf << 16 | moves["cost"], kind="stable")
    affordable = np.zeros((len(longer), MOST_SLACK + 1), np.int64)
    np.bitwise_or.at(affordable, (group, np.minimum(moves["cost"], MOST_SLACK)), 1 << opening)
    cheapest, other = (
        np.full(2 * len(longer) * BITS, 255, np.uint8),
        ends | (moves["lexical"][:, 1] > 0),
    )
    np.minimum.at(cheapest, 2 * shelf + other, moves["cost"].clip(max=255).astype(np.uint8))
    return Moves(
        symbols.table,
        small.view(np.uint32).astype(np.int64),
        repair,
        silent,
        longer,
        np.bitwise_or.accumulate(affordable, axis=1),
        cheapest.view(_CHEAPEST).reshape(-1, BITS),
        offsets_of(shelf, len(longer) * BITS).astype(np.uint32),
        moves[order],
        _code_points(drafts["printed"])[order],
    )


def _as_moves(drafts: Array) -> Array:
    moves = np.zeros(len(drafts), _MOVE)
    moves["cost"], moves["lexical"] = _scaled(drafts["cost"]), _code_points(drafts["lexical"])
    for name in ("variant", "place", "cases"):
        moves[name] = drafts[name]
    moves["scale"] = 1
    for column in _code_points(drafts["printed"]).T:
        factor = np.where(column, _HASH_BASE, 1)
        moves["scale"], moves["spelling"] = (
            moves["scale"] * factor,
            moves["spelling"] * factor + column,
        )
    return moves


def _groups_of(reads: Sequence[str], symbols: Symbols, silent: int) -> tuple[Array, Array]:
    """The group of each read string, or -1 if the book cannot have it; and the table `longer`."""
    possible = [read for read in reads if all(map(symbols.number.__contains__, read))]
    endings = dict.fromkeys(read[start:] for read in possible for start in range(len(read)))
    group = {read: number for number, read in enumerate(["", *endings], silent)}
    longer = np.zeros((silent + len(group), silent), np.uint16)
    shorter, first = [group[read[1:]] for read in endings], [symbols.number[r[0]] for r in endings]
    longer[shorter, first] = np.arange(silent + 1, len(longer))
    return np.array([group.get(read, -1) for read in reads], np.int64), longer


def _repair_costs(symbols: Symbols, small: Array, drafts: Array) -> Array:
    read, printed = (
        symbols.encode(code_points_of(drafts["read"])),
        code_points_of(drafts["printed"]),
    )
    changes = (small[read] != code_points_of(drafts["lexical"])).any(axis=1)
    # A longer move fits only some of the words, so it counts as a little dearer.
    longer = (read[:, 1] > 0) | (printed[:, 1] > 0) | (drafts["variant"] >= 0)
    costs = np.where(changes & (read[:, 0] > 0), drafts["cost"] + 2 * longer, _DEAREST_REPAIR)
    return _scaled(group_min(read[:, 0], costs, len(symbols), _DEAREST_REPAIR))


def _code_points(strings: Array) -> Array:
    return np.minimum(code_points_of(strings), 0xFFFF).astype(np.uint16)


def _scaled(nats: Array) -> Array:
    scaled: Array = np.rint(COST_SCALE * nats.clip(0, 100)).astype(np.int64)
    return scaled
