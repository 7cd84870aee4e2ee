"""Word and character errors before and after correction.

Letter case counts. Punctuation around a word, line-end hyphenation and the typographic variants
that transcribers treat inconsistently do not.
"""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

LINE_END_HYPHEN = re.compile(r"(?<=[^\W\d_])[-¬⸗\u00ad]\s+(?=[^\W\d_])")
_VARIANTS = str.maketrans("’‘ſ\u0364", "''s\u0308", "\u0301")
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
    def harm(self) -> float:
        """Right words damaged for every hundred changed."""
        return percentage(self.broken, self.changed)

    def as_dict(self) -> dict[str, float]:
        rates = ("wer_before", "wer_after", "wer_cut", "cer_before", "cer_after", "cer_cut", "harm")
        return self._asdict() | {name: getattr(self, name) for name in rates}


def percentage(part: float, whole: float) -> float:
    return 100 * part / max(1, whole)


def comparable(text: str) -> str:
    """One line, with broken words joined and typographic variants folded."""
    folded = unicodedata.normalize("NFC", text.translate(_VARIANTS))
    return " ".join(LINE_END_HYPHEN.sub("", folded).split())


def words(text: str) -> list[str]:
    if text.isascii() and text.isalpha():  # as most records are
        return [text]
    found = map(_WORD.search, _SEPARATOR.split(comparable(text)))
    return [word[0] for word in found if word]


def distance(truth: Sequence[str], reading: Sequence[str]) -> int:
    # The hint makes rapidfuzz search a band, which long texts need.
    return Levenshtein.distance(truth, reading, score_hint=len(truth) // 20)


def _misread(truth: list[str], reading: list[str]) -> set[int]:
    steps = Levenshtein.editops(truth, reading, score_hint=len(truth) // 20)
    return {step.src_pos for step in steps if step.tag != "insert"}


def measure(truth: str, ocr: str, corrected: str) -> Measures:
    true_words, before, after = words(truth), words(ocr), words(corrected)
    wrong_before, wrong_after = _misread(true_words, before), _misread(true_words, after)
    true_line = comparable(truth)
    return Measures(
        len(true_words),
        distance(true_words, before),
        distance(true_words, after),
        len(wrong_before - wrong_after),
        len(wrong_after - wrong_before),
        distance(before, after),
        len(true_line),
        distance(true_line, comparable(ocr)),
        distance(true_line, comparable(corrected)),
    )


def total(measures: Iterable[Measures]) -> Measures:
    return Measures(*map(sum, zip(*measures, strict=True)))
