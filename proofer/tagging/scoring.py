"""The collapsed word error rate (coWER) of typography recognition."""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein


class CollapsedErrors(NamedTuple):
    errors: int
    words: int

    @property
    def rate(self) -> float:
        return self.errors / max(self.words, 1)


def collapse(letters: str) -> str:
    """Each word's commonest class letter: `aaaa fffFf NNN` gives `afN`."""
    return "".join(Counter(word).most_common(1)[0][0] for word in letters.split())


def collapsed_errors(pairs: Iterable[tuple[str, str]]) -> CollapsedErrors:
    """Scores (predicted, true) texts that hold a class letter for each character."""
    errors = words = 0
    for predicted, true in pairs:
        wanted = collapse(true)
        errors += Levenshtein.distance(collapse(predicted), wanted)
        words += len(wanted)
    return CollapsedErrors(errors, words)
