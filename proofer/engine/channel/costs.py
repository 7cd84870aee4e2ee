"""What it costs that one string is read as another, along their likeliest alignment."""

from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.jit import helper, int64, lean
from proofer.engine.strings import Packed
from proofer.engine.text.tokens import LONGEST_WORD

_LONGEST = 2 * LONGEST_WORD
_SPREAD = 17  # in nats, behind the best alignment of as much of the reading


class Costs(NamedTuple):
    """A channel as the kernels see it, in nats. The rules are its many-to-many confusions."""

    symbol: Array
    swap: Array  # [read, printed]; the diagonal is reading a character rightly
    extra: Array  # [read]
    lost: Array  # [printed]
    first_rule: Array  # rules are sorted by the first symbols that they read and print
    rule_read: Array  # [rule, place]: code points, ended by a zero
    rule_printed: Array
    rule_cost: Array

    def between(self, read: Packed, which: Array, printed: Packed) -> Array:
        """-ln P(read[which[i]] | printed[i])."""
        result, table = np.empty(len(which), np.float32), np.empty((_LONGEST + 1,) * 2, np.float32)
        _align(self, *read, which, *printed, table, result)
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
        read, read_end = read_at[which[row]], read_at[which[row] + 1]
        printed, printed_end = printed_at[row], printed_at[row + 1]
        # Matching ends need no search. One character of each stays, for rules with context.
        total = np.float32(0)
        while min(read_end - read, printed_end - printed) > 1:
            if _same_two(reads, read, prints, printed):
                same, read, printed = reads[read], read + 1, printed + 1
            elif _same_two(reads, read_end - 2, prints, printed_end - 2):
                same, read_end, printed_end = reads[read_end - 1], read_end - 1, printed_end - 1
            else:
                break
            seen = costs.symbol[min(same, 0xFFFF)]
            total += costs.swap[seen, seen]
        read_end, printed_end = min(read_end, read + _LONGEST), min(printed_end, printed + _LONGEST)
        result[row] = total + _cheapest(
            costs, reads[read:read_end], prints[printed:printed_end], table
        )


@helper
def _same_two(chars: Array, place: int, others: Array, other_place: int) -> bool:
    return bool(chars[place] == others[other_place] and chars[place + 1] == others[other_place + 1])


@helper
def _cheapest(costs: Costs, read: Array, printed: Array, table: Array) -> float:
    """The cost of the best alignment. Cells too costly to lie on it are passed over."""
    symbol, swap, extra, lost, first_rule, rule_read, rule_printed, rule_cost = costs
    height, width = len(read), len(printed)
    for i in range(height + 1):
        for j in range(width + 1):
            table[i, j] = np.inf
    table[0, 0] = least = np.float32(0)
    for i in range(height + 1):
        seen = int64(symbol[min(read[i], 0xFFFF)]) if i < height else 0
        bound, least = least + np.float32(_SPREAD), np.float32(np.inf)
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
            # The rules that print nothing, and those that begin with this character.
            for bucket in range(seen * len(extra), seen * len(extra) + meant + 1, max(meant, 1)):
                for rule in range(first_rule[bucket], first_rule[bucket + 1]):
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
