"""The gaps between words as examples, with the choices that the ground truth proves right."""

from collections.abc import Sequence

import numpy as np

from proofer.engine.arrays import group_max
from proofer.engine.findings import Reading
from proofer.engine.index.readings import Reader
from proofer.engine.learning.examples import Examples
from proofer.engine.marks.gaps import marks_in, outline
from proofer.engine.ranking.features.columns import tabled
from proofer.engine.ranking.features.gaps import gap_features
from proofer.engine.ranking.gaps import GapEvidence


def gap_examples(evidence: GapEvidence, truths: Sequence[str]) -> list[Examples]:
    """There are none if no doubtful gap has its truth known."""
    truth = Reader.of(evidence.words.book.tokens, [Reading("", "ocr", text) for text in truths])
    after = evidence.gaps.after[evidence.choices.gap]
    chosen = evidence.scored[np.append(truth.gap_read, False)[after[evidence.scored]]]
    if not len(chosen):
        return []
    fits = np.zeros(len(chosen))  # 2 for the right marks, and 1 more for the right spacing
    for place, row in enumerate(chosen.tolist()):
        read, text = evidence.changes[evidence.choices.change[row]]
        printed = truth.gaps.get(after[row], read)
        fits[place] = 2 * (marks_in(text) == marks_in(printed)) + (
            outline(text) == outline(printed)
        )
    keeps = evidence.keeps[chosen]
    gap = np.cumsum(keeps) - 1
    best = group_max(gap, fits, gap[-1] + 1, 0)
    keep_allowed = (fits[keeps] == best) & (best > 0)
    allowed = np.where(keeps, best[gap] == 0, (fits == best[gap]) & (fits > 0) & ~keep_allowed[gap])
    names, features = tabled(gap_features(evidence, chosen), len(chosen))
    ones = np.ones(len(best), np.int64)
    return [
        Examples(
            tuple(names),
            features.astype(np.float16),
            offset=0 * gap,
            size=np.ones_like(gap),
            allowed=allowed,
            keep_allowed=keep_allowed,
            edge_counts=np.bincount(gap),
            token_counts=ones,
            weight=ones.astype(np.float32),
        )
    ]
