"""The figures of `proofer evaluate`. Shares are percentages, and None where nothing was counted."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from proofer.collector import collector_paused
from proofer.engine.analysis import DEFAULT_THRESHOLD, Analysis
from proofer.workbench.measures import Measures, measure, percentage, total, words
from proofer.workbench.records import Record, spaced
from proofer.workbench.scf import MERIT
from proofer.workbench.significance import signed_rank_test
from proofer.workbench.trial import REASONS, Setting, Trial, Verdict, WeightedMean, Weights

Report = dict[str, Any]
TOP = (1, 3, 10)


@collector_paused()
def evaluate(
    records: Sequence[Record],
    threshold: float | None,
    weights: Weights,
    optimise: bool = False,
    engine_threshold: float = DEFAULT_THRESHOLD,
) -> Report:
    """What applying the best options above `threshold` does.

    Without `weights`, the engine's merit decides, or failing that the mean of all scores. The
    `engine_threshold` is a default for the merit alone.
    """
    trial = Trial(records)
    scoring = WeightedMean(trial.options)
    names = list(weights or scoring.columns)
    weights = weights or dict.fromkeys([MERIT] if MERIT in names else names, 1.0)
    if threshold is None:
        threshold = engine_threshold if list(weights) == [MERIT] else 0.5
    setting = Setting(threshold, weights)
    if optimise:
        setting = trial.optimum(scoring, dict.fromkeys(names, 0.0) | dict(weights), scoring.STEPS)
    scores = scoring(setting.weights)
    ranking = trial.rank(scores)
    corrected = trial.corrected(ranking, setting.threshold)
    if all(record.options is None for record in records):
        return evaluate_output(records, corrected)
    counts = trial.counts(trial.verdicts(ranking, setting.threshold))
    misread = sum(
        bool(errors and records[place].ocr)
        for place, errors in zip(trial.places, trial.errors, strict=True)
    )
    engine_flags = any(record.doubt is not None for record in records)
    flagged = [_is_flagged(record, engine_flags) for record in records]
    return {
        **evaluate_output(records, corrected, flagged),
        "threshold": setting.threshold,
        "weights": dict(setting.weights),
        "top": {str(places): _share(trial.top(scores, places), misread) for places in TOP},
        "coverage": _coverage(records),
        "corrected": counts[Verdict.CORRECTED],
        "remaining": {reason.name.lower(): counts[reason] for reason in REASONS},
    }


def _is_flagged(record: Record, by_engine: bool) -> bool:
    if by_engine:
        return (record.doubt or 0) >= Analysis.flag_threshold
    return record.in_lexicon is False and any(map(str.isalpha, record.ocr))


def evaluate_output(
    records: Sequence[Record], corrected: Sequence[str], flagged: Sequence[bool] = ()
) -> Report:
    """The figures that any corrector's output allows. What it changed counts as flagged."""
    pages: list[Measures] = []
    documents = []
    for places in _runs([record.document for record in records], range(len(records))):
        parts = list(_runs([records[place].page for place in places], places))
        pages += [_measured(records, corrected, part) for part in parts]
        documents.append(pages[-1] if len(parts) == 1 else _measured(records, corrected, places))
    whole = total(documents)
    return {
        **whole.as_dict(),
        "edit_reduction": whole.cer_cut,
        "wilcoxon": _wilcoxon(pages),
        "detection": _detection(records, corrected, flagged or [False] * len(records)),
    }


def _runs(keys: Sequence[object], places: range) -> Iterator[range]:
    start = places.start
    for _, run in groupby(keys):
        end = start + sum(1 for _ in run)
        yield range(start, end)
        start = end


def _measured(records: Sequence[Record], corrected: Sequence[str], places: range) -> Measures:
    return measure(
        spaced(records[place].truth for place in places),
        spaced(records[place].ocr for place in places),
        spaced(corrected[place] for place in places),
    )


def _wilcoxon(pages: Sequence[Measures]) -> Report:
    """The one-sided signed-rank test that pages need fewer character edits after correction."""
    saved = [page.character_errors_before - page.character_errors_after for page in pages]
    statistic = p_value = None
    if len(saved) > 1 and any(saved):
        statistic, p_value = signed_rank_test(saved)
    return {
        "pages": len(pages),
        "better": sum(edits > 0 for edits in saved),
        "worse": sum(edits < 0 for edits in saved),
        "statistic": statistic,
        "p_value": p_value,
    }


def _detection(
    records: Sequence[Record], corrected: Sequence[str], flagged: Sequence[bool]
) -> Report:
    wrong = raised = found = 0
    for record, text, is_flagged in zip(records, corrected, flagged, strict=True):
        is_wrong = bool(record.ocr) and _differ(record.ocr, record.truth)
        is_raised = is_flagged or _differ(record.ocr, text)
        wrong += is_wrong
        raised += is_raised
        found += is_wrong and is_raised
    return {
        "wrong": wrong,
        "flagged": raised,
        "precision": _share(found, raised),
        "recall": _share(found, wrong),
    }


def _differ(text: str, other: str) -> bool:
    return text != other and words(text) != words(other)


def _coverage(records: Sequence[Record]) -> Report:
    """The dictionary's share of all true tokens, and of those that are letters alone."""
    looked_up = [
        (record.truth_in_lexicon, all(map(str.isalpha, true_words)))
        for record in records
        if record.truth_in_lexicon is not None and (true_words := words(record.truth))
    ]
    normal = [listed for listed, is_normal in looked_up if is_normal]
    return {
        "all": _share(sum(listed for listed, _ in looked_up), len(looked_up)),
        "normal": _share(sum(normal), len(normal)),
    }


def _share(part: int, whole: int) -> float | None:
    return percentage(part, whole) if whole else None
