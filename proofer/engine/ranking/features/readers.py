"""Features of what the OCR engine doubted, and of what other readers read.

There may be any number of readers. Their votes are summed, apart for those that saw the page and
for language models, and the most trusted one that differs is described.
"""

from collections.abc import Callable, Sequence

import numpy as np

from proofer.engine.arrays import Array, moving_mean
from proofer.engine.ranking.agreement import Agreement
from proofer.engine.ranking.evidence import Evidence
from proofer.engine.ranking.features.columns import Named, squashed
from proofer.engine.text.tokens import following, preceding


def confidence_features(whose: str, confidence: Array) -> Named:
    yield f"{whose} has a confidence", ~np.isnan(confidence)
    yield f"{whose} confidence", np.nan_to_num(confidence - 0.8) * 3
    yield f"{whose} log doubt", np.nan_to_num(np.log(1.02 - confidence) + 2)


def votes(name: str, agreements: Sequence[Agreement], cast: Sequence[Array]) -> Named:
    for kind, is_model in ("page", False), ("model", True):
        weighed = (
            each.trust * vote
            for each, vote in zip(agreements, cast, strict=True)
            if (each.reader.kind == "llm") == is_model
        )
        yield f"{kind} votes {name}", sum(weighed, 0.0)


def foremost(
    agreements: Sequence[Agreement], among: Sequence[Array], rows: int
) -> Callable[..., Array]:
    """Picks, for each row, something about the most trusted reader `among` those marked there."""
    order = sorted(range(len(agreements)), key=lambda number: agreements[number].trust)

    def pick(about: Callable[[Agreement], Array | float], otherwise: float = 0) -> Array:
        picked = np.full(rows, otherwise, np.float32)
        for number in order:
            np.copyto(picked, about(agreements[number]), where=among[number])
        return picked

    return pick


def token_reader_features(evidence: Evidence) -> Named:
    agreements, tokens = evidence.agreements, len(evidence.keep)
    agree, differ = ([each.reader.verdict == sign for each in agreements] for sign in (1, -1))
    disputed = evidence.book.disputed
    yield from confidence_features("own", evidence.book.confidence)
    yield from votes("for the text", agreements, agree)
    yield from votes("against the text", agreements, differ)
    yield "disputed before", preceding(disputed)
    yield "disputed after", following(disputed)
    yield "disputes near", moving_mean(disputed, 20) if agreements else 0
    # Readers of one page share some faults, such as f for the long s.
    agreed = np.any(agree, axis=0) & ~disputed
    yield (
        "errors that all share",
        np.log1p(100 * np.sum(evidence.wrong * agreed) / (agreed.sum() + 99)),
    )
    ally = foremost(agreements, agree, tokens)
    yield from confidence_features("ally's", ally(lambda each: each.reader.confidence, np.nan))
    yield "ally's standing", 3 * ally(lambda each: each.standing)
    rival = foremost(agreements, differ, tokens)
    yield "rival's standing", 3 * rival(lambda each: each.standing)
    yield "rival's fidelity", 5 * rival(lambda each: each.fidelity)
    yield "rival's standing near", 3 * rival(lambda each: each.standing_near)
    yield "rival's verdict", 2 * rival(lambda each: each.verdict)
    yield "rival read the scan", rival(lambda each: each.reader.kind == "scan")
    yield from confidence_features("rival's", rival(lambda each: each.reader.confidence, np.nan))


def edge_reader_features(evidence: Evidence, chosen: Array) -> Named:
    agreements, first = evidence.agreements, evidence.edges.first[chosen]
    reads = [each.reads[chosen] for each in agreements]
    yield from votes("for it", agreements, reads)
    yield "credit", squashed(evidence.edges.credit[chosen])
    yield "unaided lead", squashed(evidence.unaided_lead[chosen])
    yield "closer to a reading", evidence.closer[chosen]
    reader = foremost(agreements, reads, len(chosen))
    yield "reader's standing", 3 * reader(lambda each: each.standing)
    yield "reader's habit", 3 * reader(lambda each: each.habit[chosen])
    yield "reader's habit count", np.log1p(reader(lambda each: each.habit_count[chosen]))
    yield from confidence_features("reader's", reader(lambda e: e.reader.confidence[first], np.nan))
