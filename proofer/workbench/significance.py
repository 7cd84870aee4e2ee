"""Wilcoxon's signed-rank test."""

from collections.abc import Sequence
from math import erfc, sqrt

import numpy as np

_MOST_FOR_EXACT = 50  # beyond which the normal distribution is close enough


def signed_rank_test(differences: Sequence[int]) -> tuple[float, float]:
    """The sum of the positive differences' ranks, and the chance of one as high if signs were luck.

    Zeros are dropped, and equal sizes share their mean rank. So 3, -1, 0, 3 have the ranks 2.5, 1
    and 2.5, the sum is 5, and two of the eight ways to choose their signs reach it: p is 0.25.
    """
    values = np.array([difference for difference in differences if difference])
    _, size, ties = np.unique(abs(values), return_inverse=True, return_counts=True)
    doubled = (2 * ties.cumsum() - ties + 1)[size]  # twice each rank, which is a whole number
    reached = int(doubled[values > 0].sum())
    if len(values) > _MOST_FOR_EXACT:
        deviations = (2 * reached - doubled.sum()) / np.linalg.norm(doubled)
        return reached / 2, erfc(deviations / sqrt(2)) / 2
    chances = np.ones(1)  # by sum
    for rank in doubled:
        chances = (np.pad(chances, (0, rank)) + np.pad(chances, (rank, 0))) / 2
    return reached / 2, float(chances[reached:].sum())
