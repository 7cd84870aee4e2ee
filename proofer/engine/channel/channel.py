"""The noisy channel: how likely the OCR engine is to read one string where another was printed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain

import numpy as np

from proofer.engine import config
from proofer.engine.arrays import Array, group_sum, offsets_of
from proofer.engine.channel.confusions import LONGEST_SIDE
from proofer.engine.channel.costs import Costs
from proofer.engine.channel.symbols import Symbols
from proofer.engine.findings import Confusion
from proofer.engine.languages.scripts import script_numbers
from proofer.engine.strings import code_points_of, pack, where_char


@dataclass(frozen=True)
class Channel:
    """One row for each confusion that the book could have."""

    symbols: Symbols
    read: Array  # of strings
    printed: Array
    rate: Array  # P(read | printed)
    noise: float  # scales the chance of confusions that have no rate

    @classmethod
    def of(cls, symbols: Symbols, rates: Mapping[Confusion, float], noise: float = 1) -> "Channel":
        sides = np.array(list(chain.from_iterable(rates)), f"U{LONGEST_SIDE + 1}").reshape(-1, 2)
        rate, read = np.fromiter(rates.values(), np.float64), code_points_of(sides[:, 0])
        possible = (np.strings.str_len(sides) <= LONGEST_SIDE).all(axis=1)
        possible &= ((symbols.encode(read) > 0) == (read > 0)).all(axis=1)
        return cls(symbols, sides[possible, 0], sides[possible, 1], rate[possible], noise)

    @cached_property
    def cost(self) -> Array:
        return _nats(self.rate)

    @cached_property
    def _initials(self) -> tuple[Array, Array]:
        """The first symbols that are read and printed."""
        read, printed = (code_points_of(side)[:, 0] for side in (self.read, self.printed))
        return self.symbols.encode(read).astype(np.int64), self.symbols.encode(printed)

    @cached_property
    def _lengths(self) -> tuple[Array, Array]:
        return np.strings.str_len(self.read), np.strings.str_len(self.printed)

    @cached_property
    def costs(self) -> Costs:
        size, rate = len(self.symbols), self.rate
        (seen, meant), (read, printed) = self._initials, self._lengths
        pair, one = seen * size + meant, (printed == 1) & (meant > 0)
        swap = np.where(self.symbols.kindred, config.KINDRED_RATE, config.SWAP_RATE) * self.noise
        swap += group_sum(pair, rate * (one & (read == 1)), size * size).reshape(size, size)
        misread = group_sum(meant, rate * one * np.where(read < 2, 1, 0.5), size)
        np.fill_diagonal(swap, np.clip(1 - misread, 0.02, 1))
        extra = config.EXTRA_RATE * self.noise + group_sum(
            seen, rate * ((read == 1) & (printed == 0)), size
        )
        lost = config.LOSS_RATE * self.noise + group_sum(meant, rate * (one & (read == 0)), size)
        rules = self._rules[np.argsort(pair[self._rules], kind="stable")]
        return Costs(
            self.symbols.table,
            _nats(swap),
            _nats(extra),
            _nats(lost),
            offsets_of(pair[rules], size * size),
            code_points_of(self.read[rules]),
            code_points_of(self.printed[rules]),
            self.cost[rules],
        )

    @cached_property
    def _rules(self) -> Array:
        read, printed = self._lengths
        return np.flatnonzero((read > 0) & (np.maximum(read, printed) > 1))

    def telling_rules(self, least_saving: float) -> Array:
        """The many-to-many confusions that are much likelier than their characters one by one."""
        rules, without = self._rules, self.costs._replace(first_rule=0 * self.costs.first_rule)
        read, printed = (pack(side[rules].tolist()) for side in (self.read, self.printed))
        piecewise = without.between(read, np.arange(len(rules)), printed)
        telling: Array = rules[piecewise - self.cost[rules] > least_saving]
        return telling

    def crossed(self, script: int) -> "Channel":
        """The channel once OCR has taken `script` for Latin in a word, or the reverse."""
        read, printed = (code_points_of(side)[:, 0] for side in (self.read, self.printed))
        crosses = (script_numbers(read) == script) != (script_numbers(printed) == script)
        crosses &= np.strings.isalnum(self.read)
        crosses &= where_char(str.isalpha, printed) & (self._lengths[1] == 1)
        totals = 5e-4 * self.noise + group_sum(printed, self.rate * crosses, 0)
        return replace(self, rate=np.where(crosses, self.rate / totals[printed], self.rate))

    def recasing_costs(self, read: Array, printed: Array) -> Array:
        """What it costs to read these code points for the other case of those."""
        encode = self.symbols.encode
        costs: Array = self.costs.swap[encode(read), self.symbols.other_case[encode(printed)]]
        return costs

    def misreadings(self, char: str, most: int) -> list[tuple[str, float]]:
        """What a character is known to be misread as, and at what cost, the cheapest first."""
        rows = np.flatnonzero(self.printed == char)
        rows = rows[np.argsort(self.cost[rows], kind="stable")[:most]]
        return list(zip(self.read[rows].tolist(), self.cost[rows].tolist(), strict=True))


def _nats(rates: Array) -> Array:
    costs: Array = -np.log(np.minimum(rates, 1))
    return costs.astype(np.float32)
