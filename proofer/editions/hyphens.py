"""Whether the hyphen at the end of a line belongs to its word."""

import math
import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import TYPE_CHECKING

from proofer.engine.text.typesetting import HYPHENS, LETTER, plain

if TYPE_CHECKING:
    from proofer.engine.languages import Language

_WHOLE_WORD = re.compile(rf"{LETTER}+(?:[{HYPHENS}]{LETTER}+)*+(?:[{HYPHENS}] {LETTER}+)?")
_HYPHEN = re.compile(f"[{HYPHENS}]")
_LAST_PART = re.compile(rf"(?:{LETTER}|\d){{1,60}}$")
_FIRST_PART = re.compile(rf"(?:{LETTER}|\d)+")
# Costs are -ln P(word). Of the halves of a broken word, one is nearly always rarer than this.
_REAL_WORD = 14.5
_COMMON, _COMMONEST = 8, 6.5
_SAMPLE = 10_000  # of a language's commonest words
_HYPHENATED = 0.001  # the share of compounds in a book that makes them with hyphens


class Hyphenation:
    """Decides by how the book writes a word within a line, and then by the dictionary."""

    def __init__(self, texts: Iterable[str], language: str) -> None:
        self._code = language
        self._counts: Counter[str] = Counter()  # of words, and of pairs with a hyphen between
        self._after_loose_hyphen: set[str] = set()
        written = Counter(word[0] for text in texts for word in _WHOLE_WORD.finditer(text))
        for phrase, count in written.items():
            word, _, following = phrase.partition(" ")
            parts = _HYPHEN.split(plain(word).lower())
            self._counts.update(dict.fromkeys([*parts, *map("-".join, pairwise(parts))], count))
            self._after_loose_hyphen.add(following)
        compounds = sum(count for word, count in written.items() if _is_compound(word))
        self._hyphenates = compounds > _HYPHENATED * written.total()

    def joint(self, line: str, following: str) -> str:
        """What the hyphen that ends `line` becomes: nothing, itself, or itself and a space."""
        hyphen = "-" if line[-1] in "¬\u00ad" else line[-1]
        before, after = _LAST_PART.search(line[-61:-1]), _FIRST_PART.match(following)
        if not (before and after):
            return f"{line[-1]} "
        head, tail = plain(before[0]), plain(after[0])
        if head[-1].isdigit() or tail[0].isdigit():
            return hyphen
        joined, hyphenated = f"{head}{tail}".lower(), f"{head}-{tail}".lower()
        if self._counts[joined] != self._counts[hyphenated]:
            return hyphen if self._counts[hyphenated] > self._counts[joined] else ""
        if tail[0].isupper() and not (head.isupper() and tail.isupper()):
            return hyphen
        is_chain = "-" in (line[-len(before[0]) - 2 :][:1], following[after.end() :][:1])
        return self._by_dictionary(head, tail.lower(), hyphen, is_chain)

    def _by_dictionary(self, head: str, tail: str, hyphen: str, is_chain: bool) -> str:
        """`is_chain` says that the word has another hyphen, as mother-in-law has."""
        whole, compound, first, second = self._costs(head + tail, f"{head}-{tail}", head, tail)
        if whole < _REAL_WORD:
            return ""
        are_words = max(first, second) < _REAL_WORD
        if compound < math.inf or (are_words and is_chain):
            return hyphen
        # In "Ein- und Ausgang" the hyphen stands for the end of the word after the next.
        is_seen = second < _COMMON and tail in self._after_loose_hyphen
        if (is_seen or (second < _COMMONEST and len(tail) > 2)) and not self._is_ending(tail):
            return f"{hyphen} "
        is_new_compound = are_words and whole == math.inf and min(len(head), len(tail)) > 2
        return hyphen if is_new_compound and self._hyphenates else ""

    def _is_ending(self, word: str) -> bool:
        """Whether a common word is also a common last syllable, as `den` is and `und` is not."""
        if self._language is None:
            return True
        commonest = self._language.sample[:_SAMPLE]
        return sum(other.endswith(word) for other in commonest) > _SAMPLE / 200

    def _costs(self, *words: str) -> list[float]:
        if self._language is None:  # the book's own words are all that there is
            return [0 if self._counts[word.lower()] > 1 else math.inf for word in words]
        from proofer.engine.automata.automaton import look_up

        keys = [self._language.modernised(word.lower()) for word in words]
        return list(look_up(self._language.words, keys)[0])

    @cached_property
    def _language(self) -> "Language | None":
        from proofer.engine.languages import known_codes, load_language

        main = self._code.partition("+")[0]
        return load_language(main) if main in known_codes() else None


def _is_compound(word: str) -> bool:
    head, _, tail = word.partition("-")
    return min(len(head), len(tail)) > 2 and tail[0].islower()
