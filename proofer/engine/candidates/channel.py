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
from proofer.engine.jit import jit
from proofer.engine.strings import Packed
from proofer.engine.text.tokens import LONGEST_WORD

MOST_SYMBOLS = 320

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
    first_rule: Array  # rules are sorted by the first symbol that they read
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
            key=lambda entry: (number[entry[0].read[0]], entry[1]),
        )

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
        firsts = np.array([number[rule.read[0]] for rule, _ in self.rules], np.int64)
        return Costs(
            self.symbols.table,
            _nats(swap),
            _nats(extra),
            _nats(lost),
            first_rule=offsets_of(firsts, size),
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


@jit
def _alignment_costs(
    costs: Costs, reads: Array, read_at: Array, which: Array, prints: Array, printed_at: Array
) -> Array:
    symbol, swap, extra, lost, first_rule, rule_read, rule_printed, rule_cost = costs
    result = np.empty(len(which), np.float32)
    table = np.empty((2 * LONGEST_WORD + 1, 2 * LONGEST_WORD + 1), np.float32)
    for row in range(len(which)):
        read, read_end = read_at[which[row]], read_at[which[row] + 1]
        printed, printed_end = printed_at[row], printed_at[row + 1]
        # Matching ends need no search. One character of each stays, for rules with context.
        total = np.float32(0)
        while min(read_end - read, printed_end - printed) > 1:
            if reads[read] == prints[printed] and reads[read + 1] == prints[printed + 1]:
                same = symbol[min(reads[read], 0xFFFF)]
                read, printed = read + 1, printed + 1
            elif (
                reads[read_end - 1] == prints[printed_end - 1]
                and reads[read_end - 2] == prints[printed_end - 2]
            ):
                same = symbol[min(reads[read_end - 1], 0xFFFF)]
                read_end, printed_end = read_end - 1, printed_end - 1
            else:
                break
            total += swap[same, same]
        height = min(read_end - read, 2 * LONGEST_WORD)
        width = min(printed_end - printed, 2 * LONGEST_WORD)
        for i in range(height + 1):
            for j in range(width + 1):
                table[i, j] = np.inf if i + j else total
        for i in range(height + 1):
            seen = symbol[min(reads[read + i], 0xFFFF)] if i < height else 0
            for j in range(width + 1):
                here = table[i, j]
                if i < height:
                    table[i + 1, j] = min(table[i + 1, j], here + extra[seen])
                if j < width:
                    meant = symbol[min(prints[printed + j], 0xFFFF)]
                    table[i, j + 1] = min(table[i, j + 1], here + lost[meant])
                    if i < height:
                        table[i + 1, j + 1] = min(table[i + 1, j + 1], here + swap[seen, meant])
            for rule in range(first_rule[seen], first_rule[seen + 1]):
                down = 1
                while i + down < height and rule_read[rule, down] == reads[read + i + down] != 0:
                    down += 1
                if rule_read[rule, down]:
                    continue
                for j in range(width + 1):
                    over = 0
                    while (
                        j + over < width
                        and rule_printed[rule, over] == prints[printed + j + over] != 0
                    ):
                        over += 1
                    if not rule_printed[rule, over]:
                        reached = table[i, j] + rule_cost[rule]
                        table[i + down, j + over] = min(table[i + down, j + over], reached)
        result[row] = table[height, width]
    return result
