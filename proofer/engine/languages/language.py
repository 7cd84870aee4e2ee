"""A language, ready for the engine: its description, its words and its analysers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.languages.analysers import (
    Analyser,
    added_analyser,
    shipped_analysers,
)
from proofer.engine.languages.build.recipes import (
    automaton_in,
    compile_added,
    compile_shipped,
    version_of,
)
from proofer.engine.languages.cache import Arrays, as_words, cached_arrays, digest
from proofer.engine.languages.description import Description, describe
from proofer.engine.languages.entries import keyed
from proofer.engine.languages.sources import ANALYSER_KINDS, Source, user_sources
from proofer.engine.text.tokens import LONGEST_WORD
from proofer.progress import Progress, unwatched

if TYPE_CHECKING:
    from proofer.engine.automata.automaton import Automaton

_VERDICTS_KEPT = 200_000


@dataclass(frozen=True, eq=False)
class Language(Description):
    sources: tuple[Source, ...]  # what the user added
    fingerprint: str  # changes when anything here does
    shipped: Arrays
    arrays: Arrays  # with the sources

    @cached_property
    def words(self) -> "Automaton":
        """Keys are as `keyed` makes them, costs are -ln P(word), and tags are in `entries.py`."""
        return automaton_in(self.arrays)

    @property
    def reversed_words(self) -> "Automaton":
        from proofer.engine.automata.automaton import Automaton, reverse

        name = f"{self.code}-reversed-{self.fingerprint}"
        return Automaton(**cached_arrays(name, lambda: reverse(self.words)._asdict()))

    @cached_property
    def sample(self) -> list[str]:
        """Clean words, the commonest first."""
        return as_words(self.arrays["sample"])

    @cached_property
    def texts(self) -> list[str]:
        return [source.data.decode() for source in self.sources if source.kind == "text"]

    def accepts(self, words: Sequence[str]) -> Array | None:
        """Whether any analyser takes each word, in any case. None if there is no analyser."""
        if not self._analysers:
            return None
        return np.array([self._verdict(word) for word in words], np.bool_)

    def extended(self, sources: Sequence[Source], progress: Progress = unwatched) -> "Language":
        if not sources:
            return self
        every = (*self.sources, *sources)
        version = version_of(self, every)
        arrays = cached_arrays(
            f"{self.code}-added-{version}",
            lambda: compile_added(self, self.shipped, every, progress),
        )
        fingerprint = digest([self.fingerprint, version])
        return replace(self, sources=every, fingerprint=fingerprint, arrays=arrays)

    @cached_property
    def _analysers(self) -> list[Analyser]:
        added = [added_analyser(source) for source in self.sources if source.kind in ANALYSER_KINDS]
        return [*shipped_analysers(self), *added]

    @cached_property
    def _verdict(self) -> Analyser:
        @lru_cache(_VERDICTS_KEPT)
        def verdict(word: str) -> bool:
            key = keyed(word)
            spellings = dict.fromkeys([self.modernised(key), key])
            # The time that analysers take can grow steeply with a word's length.
            return 0 < len(key) <= LONGEST_WORD and any(
                analyser(spelling) for spelling in spellings for analyser in self._analysers
            )

        return verdict


def load_language(code: str, progress: Progress = unwatched) -> Language:
    """With all that the user added. It is compiled on first use and cached."""
    description = describe(code)
    version = version_of(description)
    arrays = cached_arrays(
        f"{description.code}-{version}", lambda: compile_shipped(description, progress)
    )
    fingerprint = digest([version, repr(description)])
    shipped = Language(
        **vars(description), sources=(), fingerprint=fingerprint, shipped=arrays, arrays=arrays
    )
    return shipped.extended(user_sources(description.code), progress)
