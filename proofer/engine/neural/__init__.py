"""The optional second opinion of a pretrained language model on the engine's close calls.

The model only compares readings that the engine has already proposed, so it cannot write text of
its own.
"""

import os
from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from proofer.document import Edit, apply_edits
from proofer.engine.analysis import Analysis
from proofer.engine.arrays import Array
from proofer.engine.text.typesetting import plain
from proofer.errors import ProoferError
from proofer.progress import Progress, unwatched

if TYPE_CHECKING:
    from proofer.engine.neural.transformer import Transformer

MODEL_VARIABLE = "PROOFER_NEURAL_MODEL"
ENGLISH_MODEL = "distilbert/distilgpt2"
MULTILINGUAL_MODEL = "FacebookAI/xlm-roberta-base"

UNLIKELY = 0.05  # a best candidate this improbable is past saving
SURE = 0.9  # and one with this much merit needs no second opinion
RIVALS = 3
CONTEXT_WORDS = 8
_CONTEXT_CHARACTERS = 120
LARGEST_LEAD = 6.0  # nats; a larger lead says that a word is foreign to the model, not wrong


class Question(NamedTuple):
    """The readings of one span, the first being the text as it stands."""

    before: str
    readings: list[str]
    after: str


class Trust(NamedTuple):
    """How far a model is believed. `benchmarks/neural.py` fits these."""

    change: float  # log odds for each nat by which its favourite leads the text as it stands
    choice: float  # and for each nat by which another candidate trails the favourite
    bias: float  # added to the log odds of every candidate asked about

    def gains(self, leads: Array) -> Array:
        lead = np.clip(leads.max(), -LARGEST_LEAD, LARGEST_LEAD)
        behind = np.minimum(leads.max() - leads, LARGEST_LEAD)
        gains: Array = self.change * lead - self.choice * behind + self.bias
        return gains


CAUSAL_TRUST = Trust(0.13, 0.23, 0.05)
MASKED_TRUST = Trust(0.17, 0.34, 0.16)


def model_name(language: str) -> str:
    """A name on the Hugging Face hub, or a folder."""
    default = ENGLISH_MODEL if language == "en" else MULTILINGUAL_MODEL
    return os.environ.get(MODEL_VARIABLE) or default


@cache
def load(name: str) -> "Transformer":
    try:
        from proofer.engine.neural.transformer import Transformer
    except ImportError as error:
        raise ProoferError(
            f"--neural needs {error.name}, which is not installed. "
            "Install it with: pip install 'ocr-proofer[neural]'"
        ) from error
    return Transformer(name)


def trust_in(model: "Transformer") -> Trust:
    return MASKED_TRUST if model.masked else CAUSAL_TRUST


def close_calls(analysis: Analysis) -> list[int]:
    close = (analysis.probability >= UNLIKELY) & (analysis.merit < SURE)
    rows: list[int] = np.flatnonzero(close).tolist()
    return rows


def question(analysis: Analysis, texts: Sequence[str], row: int) -> Question:
    finding = analysis.finding(row)
    text = texts[finding.document]
    start, end = max(0, finding.start - _CONTEXT_CHARACTERS), finding.end + _CONTEXT_CHARACTERS

    def corrected(low: int, high: int) -> str:
        edits = [
            Edit(int(analysis.start[near]) - low, int(analysis.end[near]) - low, replacement)
            for near in range(max(0, row - CONTEXT_WORDS), min(len(analysis), row + CONTEXT_WORDS))
            if analysis.automatic[near] and analysis.document[near] == finding.document
            if near != row and low <= analysis.start[near] and analysis.end[near] <= high
            for replacement in [analysis.replacement(near)]
        ]
        return _one_line(apply_edits(text[low:high], edits))

    rivals = [each.text for each in finding.candidates[:RIVALS] if each.probability >= UNLIKELY / 4]
    return Question(
        " ".join(corrected(start, finding.start).split(" ")[-CONTEXT_WORDS - 1 :]),
        [_one_line(reading) for reading in (finding.text, *rivals)],
        " ".join(corrected(finding.end, end).split(" ")[: CONTEXT_WORDS // 2 + 1]),
    )


def _one_line(text: str) -> str:
    """As the model's training text has it, but with any space at either end kept."""
    return " ".join(plain(f".{text}.").split())[1:-1]


def leads(model: "Transformer", asked: Question) -> Array:
    """By how many nats the model prefers each rival to the text as it stands."""
    fits = np.array(model.fits(*asked))
    lead: Array = fits[1:] - fits[0]
    return lead


def with_leads(analysis: Analysis, rows: list[int], found: list[Array], trust: Trust) -> Analysis:
    """Candidates too unlikely to be asked about gain nothing on those that were."""
    gains = []
    for row, row_leads in zip(rows, found, strict=True):
        asked = trust.gains(row_leads).tolist()
        count = int(analysis.first_candidate[row + 1] - analysis.first_candidate[row])
        gains.append(asked + [min(0, *asked)] * (count - len(asked)))
    return analysis.adjusted(rows, gains)


def rescore(
    analysis: Analysis, texts: Sequence[str], language: str, progress: Progress = unwatched
) -> Analysis:
    """`analysis` with new probabilities for its close calls."""
    progress("Loading the language model", 0)
    model = load(model_name(language))
    rows, found = close_calls(analysis), []
    for done, row in enumerate(rows):
        progress("Asking the language model", done / len(rows))
        found.append(leads(model, question(analysis, texts, row)))
    return with_leads(analysis, rows, found, trust_in(model))
