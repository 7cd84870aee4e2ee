"""What kind of book this is: how noisy, with which confusions, spellings and languages."""

from collections.abc import Mapping
from dataclasses import dataclass

from proofer.engine.arrays import Array
from proofer.engine.findings import Confusion


@dataclass(frozen=True)
class Calibration:
    rates: Mapping[Confusion, float]
    variant_costs: Array  # by old spelling or joint
    source_costs: Array  # by dictionary
    noise: float = 1.0  # against what was expected
    novelty: float = 0.03  # the share of right words that are in no list
