"""Help for the edit field: completions, and the characters that a keyboard lacks."""

import unicodedata
from itertools import chain, islice
from typing import TYPE_CHECKING

import numpy as np

from proofer.engine.languages.description import describe_all
from proofer.engine.strings import pack
from proofer.progress import unwatched
from proofer.project.analysis.training import EngineSettings
from proofer.project.items import State
from proofer.project.project import Project

if TYPE_CHECKING:
    from proofer.engine.engine import Engine

MOST_SPECIAL_CHARACTERS = 40


class Completer:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._settings = EngineSettings.of(project.log)
        self._engine: Engine | None = None

    def load_dictionary(self) -> None:
        """It is slow, and any thread may do it. Completions do without until then."""
        project = self._project
        self._engine = project.engine or self._settings.build(project.language, unwatched)

    def complete(self, prefix: str, limit: int = 5) -> list[str]:
        """Words that people have typed, then the book's, commonest first, then the dictionary's."""
        if not prefix:
            return []
        typed = (
            record.entry.text
            for record in self._project.ledger.rulings
            if record.entry.text.startswith(prefix) and record.state is not State.ILLEGIBLE
        )
        vocabulary = self._project.current().findings.checkpoint.vocabulary
        in_book = islice((word for word in vocabulary if word.startswith(prefix)), limit + 1)
        listed = self._engine.complete(prefix, limit + 1) if self._engine else ()
        words = dict.fromkeys(chain(typed, in_book, listed))
        return [word for word in words if word != prefix and word.isprintable()][:limit]

    def special_characters(self) -> str:
        """The language's, then those of the book and its corrections, commonest first."""
        languages = describe_all(self._project.language)
        typed = (record.entry.text for record in self._project.ledger.rulings)
        texts = [*(document.text for document in self._project.documents), *typed]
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
