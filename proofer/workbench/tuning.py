"""A trial of the engine's own ranking, on ground truth or on a project's decisions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from proofer.engine.analysis import DEFAULT_THRESHOLD, Analysis, merit
from proofer.engine.arrays import Array
from proofer.engine.findings import SCORES, Finding, Lesson
from proofer.engine.model import Model
from proofer.errors import ProoferError
from proofer.workbench.proposals import propose
from proofer.workbench.records import Option, Record, ocr_text
from proofer.workbench.samples import Sample
from proofer.workbench.trial import SAFE_HARM, Scoring, Setting, Trial, Weights

if TYPE_CHECKING:
    from proofer.engine.engine import Engine
    from proofer.project import Project

HEAVIEST = 1.0
_STEPS = (0, 0.1, -0.1, 0.2, -0.2, 0.35, -0.35, 0.5, -0.5)
_CONTEXT = 20  # records on either side in a concordance


@dataclass
class Tuner:
    """What the tuning screen works on."""

    title: str
    trial: Trial
    scoring: Scoring
    saved: Setting
    context: Callable[[int], tuple[str, str]]  # the text before and after a record
    store: Callable[[Setting], str]  # keeps a setting, and says where

    def optimum(self, start: Weights, safe: bool) -> Setting:
        return self.trial.optimum(self.scoring, start, _STEPS, SAFE_HARM if safe else 1)

    def save(self, setting: Setting) -> str:
        place = self.store(setting)
        self.saved = setting
        return place


def _of_every_score(weights: Weights | None) -> dict[str, float]:
    return {name: (weights or {}).get(name, 0.0) for name in SCORES}


def _scoring(analysis: Analysis, candidates: Sequence[int], included: Weights) -> Scoring:
    """The merit of `candidates`, in an analysis that has the `included` weights."""
    chosen = np.array(candidates, np.int64)
    rows = np.searchsorted(analysis.first_candidate, chosen, "right") - 1

    def scoring(weights: Weights) -> Array:
        more = {name: weights[name] - included[name] for name in SCORES}
        tuned = analysis.tuned(None, more)
        chance = tuned.chance[chosen].astype(np.float64)
        # The likelier of two candidates still ranks first where neither has any merit.
        merits: Array = merit(chance, tuned.keep[rows]) + chance * 1e-9
        return merits

    return scoring


def on_ground_truth(
    engine: "Engine",
    records: Sequence[Record],
    samples: Sequence[Sample],
    title: str,
    out: Path | None,
    precision: float | None = None,
) -> Tuner:
    """Saving writes the engine's model, with the new setting, to `out`."""
    judged, analysis = propose(engine, records, samples, precision)
    trial = Trial(judged)
    saved = Setting(analysis.threshold, _of_every_score(engine.model.weights))

    def context(place: int) -> tuple[str, str]:
        before = ocr_text(judged[max(0, place - _CONTEXT) : place]) + judged[place].gap
        return before, ocr_text(judged[place + 1 : place + 1 + _CONTEXT])

    def store(setting: Setting) -> str:
        if out is None:
            raise ProoferError("There is no model to save to. Run `proofer tune` with --out FILE.")
        replace(engine.model, threshold=setting.threshold, weights=setting.weights).save(out)
        return str(out)

    scoring = _scoring(analysis, [option.source for option in trial.options], saved.weights)
    return Tuner(title, trial, scoring, saved, context, store)


def require_nothing_to_lose(out: Path, model: Model) -> None:
    """Refuse `out` if it holds anything but `model` with another setting."""
    if out.exists():
        present = replace(Model.load(out), threshold=model.threshold, weights=model.weights)
        if present.to_bytes() != model.to_bytes():
            raise ProoferError(
                f"{out} holds another model, whose training would be lost. "
                "To tune it, name it with --model. To replace it, give --force."
            )


def on_decisions(project: "Project") -> Tuner:
    """Judges what the engine predicted before each answer, which the answer cannot have swayed."""
    from proofer.project import Span

    lessons = project.lessons()
    shown = [
        _unweighted(lesson.shown, weights)
        for lesson, weights in zip(lessons, _weights_in_force(project), strict=True)
        if lesson.shown and _offered(lesson)
    ]
    if not shown:
        raise ProoferError(
            "There is nothing to tune on yet. Decide some flagged words in the project first."
        )
    trial = Trial([_record(lesson) for lesson in lessons])
    threshold, weights = project.tuning
    if threshold is None:
        analysis = project.analyse()
        threshold = analysis.threshold if analysis else DEFAULT_THRESHOLD
    saved = Setting(threshold, _of_every_score(weights))

    def context(place: int) -> tuple[str, str]:
        lesson = lessons[place]
        return project.context(Span(lesson.document, lesson.start, lesson.end), 120)

    def store(setting: Setting) -> str:
        project.tune(*setting)
        return str(project.store)

    scoring = _scoring(_as_analysis(shown), range(len(trial.options)), _of_every_score(None))
    return Tuner(f"decisions in {project.store.name}", trial, scoring, saved, context, store)


def _weights_in_force(project: "Project") -> list[Weights]:
    """For each lesson, the weights that the project had when it was given."""
    from proofer.project.events import Kind

    in_force: list[Weights] = [{}] * len(project.lessons())
    for tuning in project.log.of(Kind.TUNING):
        later = len(project.ledger.lessons(after=tuning.id))
        in_force[len(in_force) - later :] = [tuning.data.get("weights") or {}] * later
    return in_force


def _unweighted(finding: Finding, weights: Weights) -> Finding:
    if not any(weights.values()):
        return finding
    plain = _as_analysis([finding]).tuned(None, {name: -weights[name] for name in weights})
    chances = zip(finding.candidates, plain.chance.tolist(), strict=True)
    candidates = tuple(each._replace(probability=chance) for each, chance in chances)
    return finding._replace(candidates=candidates, keep=float(plain.keep[0]))


def _offered(lesson: Lesson) -> list[Option]:
    """The candidates that were shown, unless the answer is for another span than they were."""
    shown = lesson.shown
    if not shown or (shown.start, shown.end) != (lesson.start, lesson.end):
        return []
    return [Option(candidate.text, dict(candidate.scores)) for candidate in shown.candidates]


def _record(lesson: Lesson) -> Record:
    real_word = bool(lesson.shown and lesson.shown.real_word)
    return Record(lesson.text, lesson.answer, in_lexicon=real_word, options=_offered(lesson))


def _as_analysis(findings: Sequence[Finding]) -> Analysis:
    """As much of an analysis as weighting reads."""
    candidates = [candidate for finding in findings for candidate in finding.candidates]
    first = np.cumsum([0, *(len(finding.candidates) for finding in findings)])
    return replace(
        Analysis.empty(),
        start=np.array([finding.start for finding in findings]),
        first_candidate=first,
        best=first[:-1],
        keep=np.array([finding.keep for finding in findings], np.float32),
        chance=np.array([candidate.probability for candidate in candidates], np.float32),
        scores=np.array([[each.scores.get(name, 0) for name in SCORES] for each in candidates]),
    )
