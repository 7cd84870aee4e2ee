"""Dictionaries joined into one automaton, and the ways in which print may depart from them."""

from collections.abc import Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array, offsets_of
from proofer.engine.automata.automaton import Automaton
from proofer.engine.candidates.channel import Channel, Symbols, padded
from proofer.engine.languages import Language

WIDTH = 8  # room for the longest side of a move, and a zero after it
FINAL, ALWAYS = 1 << 32, 1 << 33
_DEAREST_MOVE = 10.5
_MISREADINGS_OF_A_VARIANT = 8


class Place(IntEnum):
    ANYWHERE = 0
    START = 1
    END = 2
    JOINT = 3  # ends one word and begins another
    COMPOUND = 4  # the same, but only between words long enough to be meant


class Variant(NamedTuple):
    """Print has `printed` where the dictionary has `modern`. Neither is an error."""

    modern: str
    printed: str
    place: Place


FINAL_MARKS = tuple(",.;:!?")  # which may be misread as a word's last letter
JOINTS = (
    *(Variant("", joint, Place.JOINT) for joint in (" ", "-", "'", ", ", ". ", "; ", ": ", ".")),
    *(Variant("", joint, Place.COMPOUND) for joint in ("", "s")),
    Variant("", "'s", Place.END),
    *(Variant("", mark, Place.END) for mark in FINAL_MARKS),
)


def variants_of(languages: Sequence[Language]) -> list[Variant]:
    spellings = (
        Variant(spelling.modern, spelling.printed, Place[spelling.at.upper()])
        for language in languages
        for spelling in language.spellings
        if max(len(spelling.modern), len(spelling.printed)) < WIDTH - 2
    )
    return list(dict.fromkeys([*JOINTS, *spellings]))


class Network(NamedTuple):
    """Several automata side by side. The last state is final, and follows a word's old ending."""

    automaton: Automaton
    openings: Array  # by state: FINAL, ALWAYS, and a bit for each letter's code point modulo 32
    starts: Array

    @classmethod
    def of(cls, automata: Sequence[Automaton]) -> "Network":
        starts = np.cumsum([0] + [len(part.tags) for part in automata], dtype=np.int32)
        edges = np.cumsum([0] + [len(part.label) for part in automata], dtype=np.int32)
        first_edges = [part.first_edge[:-1] + edges[i] for i, part in enumerate(automata)]
        joined = Automaton(
            first_edge=np.concatenate([*first_edges, edges[-1:], edges[-1:]]),
            label=np.concatenate([part.label for part in automata]),
            target=np.concatenate([part.target + starts[i] for i, part in enumerate(automata)]),
            cost=np.concatenate([part.cost for part in automata]),
            final_cost=np.concatenate(
                [*(part.final_cost for part in automata), np.zeros(1, np.uint8)]
            ),
            tags=np.concatenate([*(part.tags for part in automata), np.ones(1, np.uint8)]),
        )
        bits = np.append(1 << (joined.label & 31).astype(np.int64), 0)
        letters = np.bitwise_or.reduceat(bits, joined.first_edge[:-1]) * (
            np.diff(joined.first_edge) > 0
        )
        return cls(joined, letters | FINAL * (joined.tags > 0) | ALWAYS, starts[:-1])


class Move(NamedTuple):
    read: str
    printed: str
    lexical: str
    cost: float
    place: Place = Place.ANYWHERE
    variant: int = -1


class Moves(NamedTuple):
    """Every step that a walk may take. Index 1 of `swap` and `lost` allows printed capitals."""

    symbol: Array
    small: Array  # [symbol]: the code point of its lower case
    swap: Array  # [capitals, read, lower-case printed]
    swap_printed: Array  # [read, lower-case printed]: the likelier case, as a code point
    cheapest_swap: Array  # [read]
    extra: Array
    lost: Array
    cheapest_lost: float
    first: Array  # the longer moves, by the first symbol they read; then those that read nothing
    read: Array
    printed: Array
    lexical: Array
    cost: Array
    place: Array
    variant: Array
    capital: Array
    repair: Array  # [read]: the least that it costs not to take a character as it stands


def exact_moves(symbols: Symbols, variants: Sequence[Variant], costs: Array) -> Moves:
    """Moves that misread nothing, for parsing a lower-case word as it stands."""
    size = len(symbols)
    swap = np.where(np.eye(size), 0, np.inf).astype(np.float32)
    never = np.full(size, np.inf, np.float32)
    moves = [
        Move(variant.printed, variant.printed, variant.modern, cost, variant.place, number)
        for number, (variant, cost) in enumerate(zip(variants, costs, strict=True))
    ]
    return _tabulate(symbols, swap, never, never, moves)


def noisy_moves(channel: Channel, variants: Sequence[Variant], costs: Array) -> Moves:
    """Print as a variant of the dictionary, and OCR as noise on the print."""
    moves = [
        Move(read, printed, printed.lower(), cost)
        for (read, printed), cost in channel.rules
        if cost < _DEAREST_MOVE
    ]
    for number, (variant, cost) in enumerate(zip(variants, costs, strict=True)):
        cases = (variant.printed, variant.printed.capitalize(), variant.printed.upper())
        for printed in dict.fromkeys(cases):
            moves += [
                Move(read, printed, variant.modern, cost + noise, variant.place, number)
                for read, noise in _readings(channel, printed, _DEAREST_MOVE + 3 - cost)
                if read or printed not in FINAL_MARKS
            ]
    swap, extra, lost = channel.costs[1:4]
    return _tabulate(channel.symbols, swap, extra, lost, moves)


def _readings(channel: Channel, printed: str, budget: float) -> Iterator[tuple[str, float]]:
    """`printed` read rightly, and with each likely misreading of one of its characters."""
    yield printed, 0
    for place, char in enumerate(printed):
        for read, cost in channel.misreadings(char)[:_MISREADINGS_OF_A_VARIANT]:
            if cost < budget:
                yield printed[:place] + read + printed[place + 1 :], cost


def _tabulate(symbols: Symbols, swap: Array, extra: Array, lost: Array, moves: list[Move]) -> Moves:
    number, size = symbols.number, len(symbols)
    small = np.array([ord(char.lower()[0]) for char in symbols.chars], np.uint32)
    big = np.array([number.get(char.upper(), place) for char, place in number.items()])
    code_points = np.array([ord(char) for char in symbols.chars], np.uint32)
    either_case = np.minimum(swap, swap[:, big])
    same_letter = small[:, None] == small

    def first_read(move: Move) -> int:
        return number.get(move.read[0], size + 1) if move.read else size

    moves = sorted(moves, key=lambda move: (first_read(move), move.cost))
    cheapest_swap = np.where(same_letter, np.inf, either_case).min(axis=1)
    repair = np.minimum(cheapest_swap, extra)
    for move in moves:
        if move.read[:1] in number and move.read.lower() != move.lexical:
            repair[number[move.read[0]]] = min(repair[number[move.read[0]]], move.cost + 2)
    return Moves(
        symbols.table,
        small,
        np.stack([swap, either_case]),
        np.where(swap[:, big] < swap, code_points[big], code_points),
        cheapest_swap,
        extra,
        np.stack([lost, np.minimum(lost, lost[big] + 1)]),
        float(lost.min()),
        offsets_of(np.array([first_read(move) for move in moves], np.int64), size + 1),
        padded((move.read for move in moves), WIDTH),
        padded((move.printed for move in moves), WIDTH),
        padded((move.lexical for move in moves), WIDTH),
        np.array([max(move.cost, 0) for move in moves], np.float32),
        np.array([move.place for move in moves], np.uint8),
        np.array([move.variant for move in moves], np.int16),
        np.array([move.printed != move.printed.lower() for move in moves], np.bool_),
        repair,
    )
