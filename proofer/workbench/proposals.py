"""The engine's candidates and scores, attached to records. The engine never sees the truth."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice
from typing import TYPE_CHECKING, NamedTuple

from proofer.document import Edit, apply_edits
from proofer.engine.analysis import Analysis, merit
from proofer.engine.findings import SCORES, Reading
from proofer.formats import second_reading
from proofer.workbench.measures import words
from proofer.workbench.records import (
    Option,
    Record,
    as_document,
    by_document,
    joined,
    ocr_text,
    spaced,
)
from proofer.workbench.samples import Sample
from proofer.workbench.scf import MERIT, PROBABILITY

if TYPE_CHECKING:
    from proofer.engine.engine import Engine

BOOK = 200_000
"""Records that are analysed together. The engine calibrates itself on each such part."""

_CONTEXT = 3  # records on either side of a candidate that is scored alone


class Proposed(NamedTuple):
    records: list[Record]
    analysis: Analysis


def in_parts(records: Iterable[Record]) -> Iterator[list[Record]]:
    stream = iter(records)
    return iter(lambda: list(islice(stream, BOOK)), [])


def propose(
    engine: "Engine",
    records: Iterable[Record],
    samples: Sequence[Sample] = (),
    precision: float | None = None,
) -> Proposed:
    """`records` with scored options. Those that one candidate would replace together are joined.

    The `samples` behind the records, where they are at hand, add the OCR's own confidences and the
    readings of the scans.
    """
    groups = list(by_document(records))
    if samples:
        documents = [sample.document for sample in samples]
        readings = [[*_as_readings(sample.others), *sample.readings] for sample in samples]
    else:
        documents = [as_document(group) for group in groups]
        others = (zip(*(record.others for record in group), strict=False) for group in groups)
        readings = [_as_readings(map(spaced, engines)) for engines in others]
    analysis = engine.analyse(documents, readings=readings).tuned(precision=precision)
    bounds = analysis.document.searchsorted(range(len(groups) + 1)).tolist()
    proposed = [
        record
        for number, group in enumerate(groups)
        for record in _attach(group, analysis, range(*bounds[number : number + 2]))
    ]
    _look_up(engine, proposed)
    return Proposed(proposed, analysis)


def _as_readings(texts: Iterable[str]) -> list[Reading]:
    return [second_reading(place, text) for place, text in enumerate(texts) if text]


def _look_up(engine: "Engine", records: Sequence[Record]) -> None:
    """Note which readings and truths are wholly made of the dictionary's words."""
    split = {text: words(text) for text in {t for r in records for t in (r.ocr, r.truth)}}
    distinct = sorted({word for text_words in split.values() for word in text_words})
    known = {word for word, has in zip(distinct, engine.knows(distinct), strict=True) if has}
    listed = {text: bool(parts) and known.issuperset(parts) for text, parts in split.items()}
    for record in records:
        record.in_lexicon, record.truth_in_lexicon = listed[record.ocr], listed[record.truth]


@dataclass
class _Cluster:
    """The records `first` to `last`, and the findings that touch them."""

    first: int
    last: int
    rows: list[int]


def _attach(records: list[Record], analysis: Analysis, rows: range) -> Iterator[Record]:
    ends = list(accumulate(len(record.gap) + len(record.ocr) for record in records))
    filled = [place for place, record in enumerate(records) if record.ocr]
    filled_starts = [ends[place] - len(records[place].ocr) for place in filled]
    filled_ends = [ends[place] for place in filled]
    bounds = {*filled_starts, *filled_ends}
    clusters: list[_Cluster] = []
    for row in rows:
        start, end = _span(analysis, row, bounds)
        first = filled[max(0, bisect_right(filled_starts, start) - 1)]
        last = filled[min(len(filled) - 1, bisect_left(filled_ends, end))]
        if clusters and first <= clusters[-1].last:
            clusters[-1].last = last
            clusters[-1].rows.append(row)
        else:
            clusters.append(_Cluster(first, last, [row]))
    done = 0
    for cluster in [*clusters, None]:
        for record in records[done : cluster.first if cluster else None]:
            yield _with_findings([record], 0, analysis, [])
        if cluster:
            done = cluster.last + 1
            start = ends[cluster.first] - len(records[cluster.first].ocr)
            yield _with_findings(records[cluster.first : done], start, analysis, cluster.rows)


def _candidates(analysis: Analysis, row: int) -> range:
    return range(*analysis.first_candidate[row : row + 2].tolist())


def _span(analysis: Analysis, row: int, bounds: set[int]) -> tuple[int, int]:
    """A finding's span. Deleting whole records with their space need not involve a neighbour."""
    start, end, text = int(analysis.start[row]), int(analysis.end[row]), analysis.text(row)
    inner = end - len(text.lstrip()), start + len(text.rstrip())
    deletes = not any(analysis.replacements[each] for each in _candidates(analysis, row))
    return inner if deletes and text.strip() and bounds.issuperset(inner) else (start, end)


def _with_findings(
    records: list[Record], offset: int, analysis: Analysis, rows: list[int]
) -> Record:
    """The surest finding gives the options. Each includes the others' automatic corrections."""
    record = joined(records)
    record.options, record.doubt = [], None
    if not rows:
        return record

    def edit(row: int, replacement: str) -> Edit:
        span = (int(analysis.start[row]), int(analysis.end[row]))
        start, end = (min(max(0, at - offset), len(record.ocr)) for at in span)
        return Edit(start, end, replacement)

    lead = max(
        rows,
        key=lambda row: (analysis.automatic[row], analysis.merit[row], analysis.probability[row]),
    )
    settled = [
        edit(row, analysis.replacement(row))
        for row in rows
        if row != lead and analysis.automatic[row]
    ]
    for candidate in sorted(_candidates(analysis, lead), key=lambda each: -analysis.chance[each]):
        chance = analysis.chance[candidate]
        worth = float(merit(chance, analysis.keep[lead]))
        values = [*analysis.scores[candidate].tolist(), float(chance), worth]
        scores = dict(zip([*SCORES, PROBABILITY, MERIT], map(_rounded, values), strict=True))
        text = apply_edits(record.ocr, [*settled, edit(lead, analysis.replacements[candidate])])
        record.options.append(Option(text, scores, candidate))
    record.doubt = _rounded(float(analysis.doubt[rows].max()))
    record.guarded = bool(analysis.guarded[lead])
    return record


def threshold_of(analysis: Analysis) -> float:
    """Rounded as the scores are, since it is often the very merit of the last edit to be made."""
    return _rounded(analysis.threshold)


def _rounded(share: float) -> float:
    return round(min(1.0, max(0.0, share)), 6)


def with_candidates(
    engine: "Engine", records: Sequence[Record], precision: float | None = None
) -> list[Record]:
    """`records` with unscored options, best first, after which come those they already had."""
    earlier = {(r.document, r.address, r.ocr): r.options for r in records if r.options}
    proposed = propose(engine, records, precision=precision).records
    for record in proposed:
        # With several other engines, each reading is a candidate, so that they can be voted on.
        further = [other for other in record.others[1:] if words(other) != words(record.ocr)]
        texts = [*(option.text for option in record.options or ()), *filter(None, further)]
        options = {text: Option(text, {}) for text in texts}
        kept = earlier.get((record.document, record.address, record.ocr), ())
        record.options = list((options | {option.text: option for option in kept}).values())
    return proposed


def with_scores(
    engine: "Engine", records: list[Record], names: Sequence[str], precision: float | None = None
) -> Proposed:
    """Give every option the named scores, as the engine has them in the context of the book."""
    proposed, analysis = propose(engine, records, precision=precision)
    own = {
        (record.document, record.address, record.ocr, option.text): option.scores
        for record in proposed
        for option in record.options or ()
    }
    for place, record in enumerate(records):
        options = record.options or []
        key = (record.document, record.address, record.ocr)
        found = {option.text: own.get((*key, option.text), {}) for option in options}
        if unseen := [text for text, scores in found.items() if not scores]:
            found |= dict(zip(unseen, _scores_alone(engine, records, place, unseen), strict=True))
        for option in options:
            scores = found[option.text]
            if len(record.others) > 1:
                votes = [words(other) == words(option.text) for other in record.others]
                scores = scores | {"second": _rounded(sum(votes) / len(votes))}
            option.scores.update({name: scores[name] for name in names})
    return Proposed(records, analysis)


def _scores_alone(
    engine: "Engine", records: Sequence[Record], place: int, texts: list[str]
) -> list[dict[str, float]]:
    """The scores of candidates that the engine did not propose, and so gives no probability."""
    record = records[place]
    before = ocr_text(records[max(0, place - _CONTEXT) : place]) + record.gap
    after = ocr_text(records[place + 1 : place + 1 + _CONTEXT])
    second = record.others[0] if record.others else None
    return [
        {name: _rounded(value) for name, value in scores.items()} | {PROBABILITY: 0.0, MERIT: 0.0}
        for scores in engine.scores(record.ocr, texts, before, after, second)
    ]
