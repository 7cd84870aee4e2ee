"""Errors of words, characters and punctuation, before and after correction.

Letter case counts. Line-end hyphenation and the typographic variants that transcribers treat
inconsistently do not. Punctuation is no part of a word, and its errors are counted apart.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Editops, Levenshtein

from proofer.engine.text.typesetting import BREAK

_VARIANTS = str.maketrans("’‘ſ\u0364‐‑⸗", "''s\u0308---", "\u0301")
_MARK_VARIANTS = str.maketrans("“”„‟«»—–‚", '""""""--\'') | {ord("…"): "..."}
_MARK_OR_WORD = re.compile(r"(-)+|([^\w\s]|_)|[^\W_]+")
_SEPARATOR = re.compile(r"[ —–]|-{2,}")
_WORD = re.compile(r"[^\W_](?:.*[^\W_])?")


class Measures(NamedTuple):
    """Counts, and the percentages that follow from them."""

    words: int = 0
    word_errors_before: int = 0
    word_errors_after: int = 0
    fixed: int = 0
    broken: int = 0
    changed: int = 0
    characters: int = 0
    character_errors_before: int = 0
    character_errors_after: int = 0
    written: int = 0
    miswritten: int = 0
    mark_errors_before: int = 0
    mark_errors_after: int = 0

    @property
    def wer_before(self) -> float:
        return percentage(self.word_errors_before, self.words)

    @property
    def wer_after(self) -> float:
        return percentage(self.word_errors_after, self.words)

    @property
    def cer_before(self) -> float:
        return percentage(self.character_errors_before, self.characters)

    @property
    def cer_after(self) -> float:
        return percentage(self.character_errors_after, self.characters)

    @property
    def wer_cut(self) -> float:
        """The share of word errors removed, net of new ones."""
        return percentage(self.word_errors_before - self.word_errors_after, self.word_errors_before)

    @property
    def cer_cut(self) -> float:
        before = self.character_errors_before
        return percentage(before - self.character_errors_after, before)

    @property
    def marks_cut(self) -> float:
        return percentage(self.mark_errors_before - self.mark_errors_after, self.mark_errors_before)

    @property
    def precision(self) -> float:
        """The share of the words written that are the printed word, case and hyphens aside."""
        return 100 - percentage(self.miswritten, self.written)

    @property
    def harm(self) -> float:
        """Right words damaged for every hundred changed."""
        return percentage(self.broken, self.changed)

    def as_dict(self) -> dict[str, float]:
        rates = [name for name, member in vars(Measures).items() if isinstance(member, property)]
        return self._asdict() | {name: getattr(self, name) for name in rates}


def percentage(part: float, whole: float) -> float:
    return 100 * part / max(1, whole)


def comparable(text: str) -> str:
    """One line, with broken words joined and typographic variants folded."""
    folded = unicodedata.normalize("NFC", text.translate(_VARIANTS))
    return " ".join(BREAK.sub("", folded).split())


def words(text: str) -> list[str]:
    if text.isascii() and text.isalpha():  # as most records are
        return [text]
    found = map(_WORD.search, _SEPARATOR.split(comparable(text)))
    return [word[0] for word in found if word]


def distance(truth: Sequence[str], reading: Sequence[str]) -> int:
    # The hint makes rapidfuzz search a band, which long texts need.
    return Levenshtein.distance(truth, reading, score_hint=len(truth) // 20)


def _steps(truth: list[str], reading: list[str]) -> Editops:
    return Levenshtein.editops(truth, reading, score_hint=len(truth) // 20)


def _missing(text: list[str], other: list[str]) -> set[int]:
    """The places of the words of `text` that `other` lacks."""
    return {step.src_pos for step in _steps(text, other) if step.tag != "insert"}


def _mark_errors(truth: str, reading: str) -> int:
    """Each word stands as an empty string, so that only the marks and their places count."""
    true_marks, marks = (
        [dash or mark for dash, mark in _MARK_OR_WORD.findall(line.translate(_MARK_VARIANTS))]
        for line in (truth, reading)
    )
    return sum(
        bool(step.tag != "insert" and true_marks[step.src_pos])
        or bool(step.tag != "delete" and marks[step.dest_pos])
        for step in _steps(true_marks, marks)
    )


def measure(truth: str, ocr: str, corrected: str) -> Measures:
    true_line, line_before, line_after = map(comparable, (truth, ocr, corrected))
    true_words, before, after = words(truth), words(ocr), words(corrected)
    wrong_before, wrong_after = _missing(true_words, before), _missing(true_words, after)
    loose_truth, loose_before, loose_after = (
        [word.casefold().replace("-", "") for word in side] for side in (true_words, before, after)
    )
    written = _missing(loose_after, loose_before)
    return Measures(
        words=len(true_words),
        word_errors_before=distance(true_words, before),
        word_errors_after=distance(true_words, after),
        fixed=len(wrong_before - wrong_after),
        broken=len(wrong_after - wrong_before),
        changed=distance(before, after),
        characters=len(true_line),
        character_errors_before=distance(true_line, line_before),
        character_errors_after=distance(true_line, line_after),
        written=len(written),
        miswritten=len(written & _missing(loose_after, loose_truth)),
        mark_errors_before=_mark_errors(true_line, line_before),
        mark_errors_after=_mark_errors(true_line, line_after),
    )


def total(measures: Iterable[Measures]) -> Measures:
    return Measures(*map(sum, zip(*measures, strict=True)))
