"""What kind of book this is: how noisy, with which confusions, spellings and languages."""

from collections.abc import Mapping
from dataclasses import dataclass

from proofer.engine.arrays import Array
from proofer.engine.findings import Confusion


@dataclass(frozen=True)
class Calibration:
    rates: Mapping[Confusion, float]
    variant_costs: Array  # by old spelling or joint
    dictionary_costs: Array  # by dictionary
    trust: Array  # by the book's word: how likely it is to be right
    period_share: float  # of the words, those best predicted by older print
    noise: float  # against what was expected
    novelty: float  # the share of right words that are in no list
