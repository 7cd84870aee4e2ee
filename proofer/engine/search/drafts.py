"""Which steps a walk may take: misread characters, longer confusions, old spellings and joints."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.channel.channel import Channel
from proofer.engine.channel.variants import FINAL_MARKS, Variant

WIDTH = 8  # room for the longest side of a move

# Where a move may be made: where small letters are expected, and where a capital may stand.
SMALL, CAPITAL, EITHER = 1, 2, 3

_COSTLIEST_RULE, _COSTLIEST_VARIANT = 10.5, 13.5
_LEAST_SAVING = 0.5  # a rule that single characters explain nearly as well finds nothing new
_MISREADINGS_OF_A_VARIANT = 8

_DRAFT = np.dtype(
    [
        ("read", f"U{WIDTH}"),
        ("printed", f"U{WIDTH}"),
        ("lexical", f"U{WIDTH}"),  # as the dictionary spells it
        ("cost", np.float32),
        ("place", np.uint8),
        ("variant", np.int16),  # or -1
        ("cases", np.uint8),
    ]
)


def drafts_of(**columns: Array | str | float) -> Array:
    drafts = np.zeros(np.broadcast(*columns.values()).shape, _DRAFT)
    for name, column in ({"variant": -1, "cases": EITHER} | columns).items():
        drafts[name] = column
    return drafts


def exact_drafts(variants: Sequence[Variant], costs: Array) -> Array:
    drafts = [
        (printed, printed, modern, cost, place, number, EITHER)
        for number, ((modern, printed, place), cost) in enumerate(zip(variants, costs, strict=True))
    ]
    return np.array(drafts, _DRAFT)


def noisy_drafts(channel: Channel, variants: Sequence[Variant], costs: Array) -> Array:
    misread = np.array(list(_misread_variants(channel, variants, costs)), _DRAFT)
    return np.concatenate([misread, _rules(channel), *_slips(channel)])


def _misread_variants(
    channel: Channel, variants: Sequence[Variant], costs: Array
) -> Iterator[tuple[object, ...]]:
    misreadings = cache(lambda char: channel.misreadings(char, _MISREADINGS_OF_A_VARIANT))
    for number, ((modern, spelled, place), cost) in enumerate(zip(variants, costs, strict=True)):
        for printed in dict.fromkeys((spelled, spelled.capitalize(), spelled.upper())):
            cases = EITHER if printed == printed.lower() else CAPITAL
            for read, noise in _readings(printed, misreadings, _COSTLIEST_VARIANT - cost):
                if read or printed not in FINAL_MARKS:
                    yield read, printed, modern, cost + noise, place, number, cases


def _readings(
    printed: str, misreadings: Callable[[str], list[tuple[str, float]]], budget: float
) -> Iterator[tuple[str, float]]:
    """`printed` read rightly, and with each likely misreading of one of its characters."""
    yield printed, 0
    for place, char in enumerate(printed):
        for read, cost in misreadings(char):
            if cost < budget:
                yield printed[:place] + read + printed[place + 1 :], cost


def _rules(channel: Channel) -> Array:
    """The many-to-many confusions. Those that print a space are left to the joints."""
    rules = channel.telling_rules(_LEAST_SAVING)
    read, printed, cost = channel.read[rules], channel.printed[rules], channel.cost[rules]
    lexical = np.strings.lower(printed)
    cases = np.where(lexical == printed, EITHER, CAPITAL)
    drafts = drafts_of(read=read, printed=printed, lexical=lexical, cost=cost, cases=cases)
    useful: Array = drafts[(cost < _COSTLIEST_RULE) & (np.strings.count(printed, " ") == 0)]
    return useful


def _slips(channel: Channel) -> Iterator[Array]:
    """One character added, lost or misread. Where a capital may stand, the likelier case does."""
    symbols, costs = channel.symbols, channel.costs
    chars = np.array(symbols.chars)
    yield drafts_of(read=chars[1:], cost=costs.extra[1:])

    spells = [(char.isalpha() and char == char.lower()) or char in "'-" for char in symbols.chars]
    small = np.flatnonzero(spells)
    big = symbols.other_case[small]
    as_small, as_big = costs.swap[:, small], costs.swap[:, big]
    # Symbol 0 is the empty string, so its row holds the losses.
    as_small[0], as_big[0] = costs.lost[small], np.inf
    read, lexical, capital = chars[:, None], chars[small], as_big < as_small
    cases = np.where(capital, SMALL, EITHER)
    smalls = drafts_of(read=read, printed=lexical, lexical=lexical, cost=as_small, cases=cases)
    yield smalls[read != lexical]
    bigs = drafts_of(read=read, printed=chars[big], lexical=lexical, cost=as_big, cases=CAPITAL)
    yield bigs[capital & (read != chars[big])]
