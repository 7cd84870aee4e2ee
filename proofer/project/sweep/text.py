"""What the checks of the sweep take and give."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import regex
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from proofer.engine.languages.description import Spelling
from proofer.engine.text.typesetting import HYPHENS

HIDDEN = "\ufffc"  # in place of each character of markup
WORD = regex.compile(rf"\p{{L}}[\p{{L}}\p{{M}}]*(?:(?:['’-]|[{HYPHENS}]\s+)[\p{{L}}\p{{M}}]+)*")


class Suspect(NamedTuple):
    start: int
    end: int
    reason: str
    cure: str | None = None  # None where the text gives no hint


@dataclass(frozen=True)
class Text:
    """The whole corrected book. A blank line parts its documents."""

    text: str
    pages: Sequence[tuple[int, int]] = ()
    spellings: Sequence[Spelling] = ()
    known: Collection[str] = ()  # its words that a dictionary has
    alphabet: str = ""

    @cached_property
    def words(self) -> Counter[str]:
        return Counter(WORD.findall(self.text))

    @cached_property
    def folded_words(self) -> Counter[str]:
        return Counter(WORD.findall(self.text.lower()))

    def nearest(self, word: str) -> str | None:
        """The commonest word of the book that is one letter away."""
        near = process.extract(
            word, self.words.keys(), scorer=Levenshtein.distance, score_cutoff=1, limit=None
        )
        others = (other for other, distance, _ in near if distance and len(word) > 2)
        return max(others, key=self.words.__getitem__, default=None)
