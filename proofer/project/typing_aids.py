"""Help for the edit field: completions, and the characters that a keyboard lacks."""

import unicodedata
from bisect import bisect_left
from collections import Counter
from functools import cached_property
from itertools import islice, takewhile
from typing import TYPE_CHECKING

import numpy as np

from proofer.engine.languages.description import describe, parse_codes
from proofer.engine.strings import pack
from proofer.progress import unwatched
from proofer.project.items import State
from proofer.project.training import engine_recipe
from proofer.project.view import WORD, View

if TYPE_CHECKING:
    from proofer.engine.corrector import Engine

MOST_SPECIAL_CHARACTERS = 40


class Completer:
    """Made on the project's thread, and then usable from any. Its first use loads the engine."""

    def __init__(self, view: View) -> None:
        self._view = view
        self._recipe = engine_recipe("", view.log)

    def complete(self, prefix: str, limit: int = 5) -> list[str]:
        """Words that people have typed, then the book's, commonest first, then the dictionary's."""
        if not prefix:
            return []
        rulings = list(self._view.ledger.rulings)
        typed = [
            r.entry.text
            for r in rulings
            if r.entry.text.startswith(prefix) and r.state is not State.ILLEGIBLE
        ]
        following = islice(self._vocabulary, bisect_left(self._vocabulary, prefix), None)
        in_book = takewhile(lambda word: word.startswith(prefix), following)
        ranked = sorted(in_book, key=lambda word: -self._counts[word])
        listed = self._engine.complete(prefix, limit + 1)
        words = dict.fromkeys([*typed, *ranked, *listed])
        return [word for word in words if word != prefix and word.isprintable()][:limit]

    def special_characters(self) -> str:
        """The language's, then those of the book and its corrections, commonest first."""
        languages = [describe(code) for code in parse_codes(self._view.language)]
        typed = (record.entry.text for record in list(self._view.ledger.rulings))
        texts = [*(document.text for document in self._view.documents), *typed]
        codes = pack(texts).chars
        counts = np.bincount(codes[codes > 127])
        used = sorted(np.flatnonzero(counts).tolist(), key=lambda code: -counts[code])
        on_keyboard = "".join(language.alphabet for language in languages)
        in_book = (
            char
            for char in map(chr, used)
            if char.lower() not in on_keyboard
            and unicodedata.category(char)[0] in "LMNPS"
            and char != "\ufffd"
        )
        special = [char for language in languages for char in language.special_characters]
        return "".join(dict.fromkeys([*special, *islice(in_book, MOST_SPECIAL_CHARACTERS)]))

    @cached_property
    def _engine(self) -> "Engine":
        return self._recipe._replace(language=self._view.language).build(unwatched)

    @cached_property
    def _counts(self) -> Counter[str]:
        return Counter(word for page in self._view.documents for word in WORD.findall(page.text))

    @cached_property
    def _vocabulary(self) -> list[str]:
        """The book's words that a dictionary knows: the others are too often misreadings."""
        words = sorted(self._counts)
        return [word for word, known in zip(words, self._engine.knows(words), strict=True) if known]
