"""The noisy channel: how likely the OCR engine is to read one string where another was printed."""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array, offsets_of
from proofer.engine.confusions import LONGEST_SIDE
from proofer.engine.findings import Confusion
from proofer.engine.jit import helper, int64, lean
from proofer.engine.strings import Packed, pack
from proofer.engine.text.tokens import LONGEST_WORD

MOST_SYMBOLS = 320
_MOST_CELLS = 2 * LONGEST_WORD + 1
_ALIGNMENT_SPREAD = 17  # in nats, behind the best alignment of as much of the reading

# What a confusion that nobody has seen yet is worth.
_SWAP, _EXTRA, _LOST, _KINDRED = 4e-5, 3e-5, 8e-4, 6e-4


CROSSING_COST = 5.5
"""An engine mistakes the alphabet once for a whole word, not letter by letter."""

_CYRILLIC = re.compile("[\u0400-\u04ff]")


def _crosses(read: str, printed: str) -> bool:
    mixed = bool(_CYRILLIC.match(read)) != bool(_CYRILLIC.match(printed))
    return mixed and read.isalnum() and printed.isalpha() and len(printed) == 1


class Symbols:
    """Small numbers for the characters that matter in one book. All others share number 0."""

    def __init__(self, chars: Iterable[str]) -> None:
        usable = (char for char in dict.fromkeys(chars) if 0 < ord(char) < 0xFFFF)
        self.chars = ["\0", *usable][:MOST_SYMBOLS]
        self.number = {char: number for number, char in enumerate(self.chars)}
        self.table = np.zeros(0x10000, np.uint16)
        self.table[[ord(char) for char in self.chars]] = np.arange(len(self.chars))

    def __len__(self) -> int:
        return len(self.chars)

    def encode(self, code_points: Array) -> Array:
        numbers: Array = self.table[np.minimum(code_points, 0xFFFF)]
        return numbers

    @cached_property
    def other_case(self) -> Array:
        """By symbol: its capital or its small letter, or else itself."""
        return np.array(
            [self.number.get(char.swapcase(), own) for char, own in self.number.items()]
        )

    @cached_property
    def kindred(self) -> Array:
        """Which pairs differ only in case or in an accent."""
        base = np.array([ord(unicodedata.normalize("NFD", char.lower())[0]) for char in self.chars])
        same: Array = base[:, None] == base
        return same


def padded(strings: Iterable[str], width: int) -> Array:
    """One row of code points a string, filled up with zeros."""
    return np.array(list(strings), f"<U{width}").view(np.uint32).reshape(-1, width)


def _nats(rates: Array) -> Array:
    costs: Array = -np.log(np.minimum(rates, 1))
    return costs.astype(np.float32)


class Costs(NamedTuple):
    """A channel as the kernels see it, in nats. The rules are its many-to-many confusions."""

    symbol: Array
    swap: Array  # [read, printed]; the diagonal is reading a character rightly
    extra: Array  # [read]
    lost: Array  # [printed]
    first_rule: Array  # rules are sorted by the first symbols that they read and print
    rule_read: Array
    rule_printed: Array
    rule_cost: Array


@dataclass(frozen=True)
class Channel:
    symbols: Symbols
    rates: Mapping[Confusion, float]  # P(read | printed)
    noise: float = 1.0  # scales the chance of confusions that have no rate

    @cached_property
    def rules(self) -> list[tuple[Confusion, float]]:
        """The many-to-many confusions, with their costs."""
        number = self.symbols.number
        return sorted(
            (
                (rule, -math.log(rate))
                for rule, rate in self.rates.items()
                if rule.read and len(rule.read) + len(rule.printed) > 1 + bool(rule.printed)
                if all(char in number for char in rule.read)
            ),
            key=lambda entry: self._shelf(entry[0]),
        )

    def _shelf(self, rule: Confusion) -> int:
        number = self.symbols.number
        return number[rule.read[0]] * len(self.symbols) + number.get(rule.printed[:1], 0)

    @cached_property
    def savings(self) -> Array:
        """By rule: how much less it costs than the same misreading character by character."""
        read, printed = (pack([rule[side] for rule, _ in self.rules]) for side in (0, 1))
        without = self.costs._replace(first_rule=np.zeros_like(self.costs.first_rule))
        piecewise = _alignment_costs(without, *read, np.arange(len(self.rules)), *printed)
        savings: Array = piecewise - self.costs.rule_cost
        return savings

    @cached_property
    def costs(self) -> Costs:
        number, size = self.symbols.number, len(self.symbols)
        swap = np.where(self.symbols.kindred, _KINDRED, _SWAP) * self.noise
        extra, lost = np.full(size, _EXTRA * self.noise), np.full(size, _LOST * self.noise)
        misread = np.zeros(size)
        for (read, printed), rate in self.rates.items():
            if printed in number:
                misread[number[printed]] += rate if len(read) < 2 else rate / 2
                if read in number:
                    swap[number[read], number[printed]] += rate
                elif not read:
                    lost[number[printed]] += rate
            elif not printed and read in number:
                extra[number[read]] += rate
        np.fill_diagonal(swap, np.clip(1 - misread, 0.02, 1))
        firsts = np.array([self._shelf(rule) for rule, _ in self.rules], np.int64)
        return Costs(
            self.symbols.table,
            _nats(swap),
            _nats(extra),
            _nats(lost),
            first_rule=offsets_of(firsts, size * size),
            rule_read=padded((rule.read for rule, _ in self.rules), LONGEST_SIDE + 1),
            rule_printed=padded((rule.printed for rule, _ in self.rules), LONGEST_SIDE + 1),
            rule_cost=np.array([max(cost, 0) for _, cost in self.rules], np.float32),
        )

    @cached_property
    def crossed(self) -> "Channel":
        """The channel once the OCR engine has taken a word for one of the other alphabet."""
        crossing = {rule: rate for rule, rate in self.rates.items() if _crosses(*rule)}
        totals = defaultdict[str, float](lambda: 5e-4 * self.noise)
        for rule, rate in crossing.items():
            totals[rule.printed] += rate
        rates = {
            **self.rates,
            **{rule: rate / totals[rule.printed] for rule, rate in crossing.items()},
        }
        return Channel(self.symbols, rates, self.noise)

    def recasing_costs(self, read: Array, printed: Array) -> Array:
        """What it costs to read these code points for the other case of those."""
        encode = self.symbols.encode
        costs: Array = self.costs.swap[encode(read), self.symbols.other_case[encode(printed)]]
        return costs

    def misreadings(self, printed: str) -> list[tuple[str, float]]:
        """What `printed` is known to be misread as, cheapest first."""
        return self._misreadings.get(printed, [])

    @cached_property
    def _misreadings(self) -> dict[str, list[tuple[str, float]]]:
        by_printed: dict[str, list[tuple[str, float]]] = {}
        for (read, printed), rate in sorted(self.rates.items(), key=lambda entry: -entry[1]):
            by_printed.setdefault(printed, []).append((read, -math.log(rate)))
        return by_printed

    def cost(self, read: Packed, which: Array, printed: Packed) -> Array:
        """-ln P(read[which[i]] | printed[i]), along the likeliest alignment."""
        return _alignment_costs(self.costs, *read, which, *printed)


def _alignment_costs(
    costs: Costs, reads: Array, read_at: Array, which: Array, prints: Array, printed_at: Array
) -> Array:
    result, table = np.empty(len(which), np.float32), np.empty((_MOST_CELLS,) * 2, np.float32)
    _align(costs, reads, read_at, which, prints, printed_at, table, result)
    return result


@lean
def _align(
    costs: Costs,
    reads: Array,
    read_at: Array,
    which: Array,
    prints: Array,
    printed_at: Array,
    table: Array,
    result: Array,
) -> None:
    for row in range(len(which)):
        read = reads[read_at[which[row]] : read_at[which[row] + 1]]
        printed = prints[printed_at[row] : printed_at[row + 1]]
        # Matching ends need no search. One character of each stays, for rules with context.
        start, end, shorter, total = 0, 0, min(len(read), len(printed)), np.float32(0)
        while (
            start + 1 < shorter
            and read[start] == printed[start]
            and read[start + 1] == printed[start + 1]
        ):
            same, start = costs.symbol[min(read[start], 0xFFFF)], start + 1
            total += costs.swap[same, same]
        while (
            start + end + 1 < shorter
            and read[-1 - end] == printed[-1 - end]
            and read[-2 - end] == printed[-2 - end]
        ):
            same, end = costs.symbol[min(read[-1 - end], 0xFFFF)], end + 1
            total += costs.swap[same, same]
        read, printed = read[start : len(read) - end], printed[start : len(printed) - end]
        result[row] = total + _cheapest(
            costs, read[: _MOST_CELLS - 1], printed[: _MOST_CELLS - 1], table
        )


@helper
def _cheapest(costs: Costs, read: Array, printed: Array, table: Array) -> float:
    """The cost of the best alignment. Cells too dear to lie on it are passed over."""
    symbol, swap, extra, lost, first_rule, rule_read, rule_printed, rule_cost = costs
    height, width = len(read), len(printed)
    for i in range(height + 1):
        for j in range(width + 1):
            table[i, j] = np.inf
    table[0, 0] = least = np.float32(0)
    for i in range(height + 1):
        seen = int64(symbol[min(read[i], 0xFFFF)]) if i < height else 0
        bound, least = least + np.float32(_ALIGNMENT_SPREAD), np.float32(np.inf)
        for j in range(width + 1):
            here = table[i, j]
            if here > bound and i < height:
                continue
            meant = int64(symbol[min(printed[j], 0xFFFF)]) if j < width else 0
            if j < width:
                table[i, j + 1] = min(table[i, j + 1], here + lost[meant])
            if i == height:
                continue
            table[i + 1, j] = min(table[i + 1, j], here + extra[seen])
            least = min(least, here + extra[seen])
            if j < width:
                table[i + 1, j + 1] = min(table[i + 1, j + 1], here + swap[seen, meant])
                least = min(least, here + swap[seen, meant])
            for shelf in range(seen * len(extra), seen * len(extra) + meant + 1, max(meant, 1)):
                for rule in range(first_rule[shelf], first_rule[shelf + 1]):
                    down, over = (
                        _reach(rule_read, rule, read, i),
                        _reach(rule_printed, rule, printed, j),
                    )
                    if down >= 0 and over >= 0:
                        table[down, over] = min(table[down, over], here + rule_cost[rule])
    cost: float = table[height, width]
    return cost


@helper
def _reach(sides: Array, rule: int, text: Array, start: int) -> int:
    """Where one side of a rule ends if `text` has it at `start`, and else -1."""
    end = start
    while end < len(text) and sides[rule, end - start] == text[end] != 0:
        end += 1
    return -1 if sides[rule, end - start] else end
