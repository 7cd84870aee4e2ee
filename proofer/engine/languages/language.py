"""A language, ready for the engine: its description, its words and its analysers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.languages.cache import Arrays, as_array, as_words, cached_arrays, digest
from proofer.engine.languages.description import Description, describe
from proofer.engine.languages.grammar import load_grammar
from proofer.engine.languages.recipes import shipped_entries, version_of
from proofer.engine.languages.sources import Source
from proofer.progress import Progress, unwatched

if TYPE_CHECKING:
    from proofer.engine.automaton import Automaton


@dataclass(frozen=True, eq=False)
class Language(Description):
    fingerprint: str
    arrays: Arrays

    @cached_property
    def words(self) -> "Automaton":
        from proofer.engine.automaton import Automaton

        return Automaton(*(self.arrays[name] for name in Automaton._fields))

    @cached_property
    def sample(self) -> list[str]:
        return as_words(self.arrays["sample"])

    @cached_property
    def texts(self) -> list[str]:
        return []

    def accepts(self, words: Sequence[str]) -> Array | None:
        if not self.origins.grammar:
            return None
        grammar = load_grammar(self.origins.grammar)
        return np.array([grammar.accepts(word.lower()) for word in words], np.bool_)

    def extended(self, sources: Sequence[Source]) -> "Language":
        return self


def load_language(code: str, progress: Progress = unwatched) -> Language:
    description = describe(code)
    version = version_of(description)
    arrays = cached_arrays(f"{code}-{version}", lambda: _compile(description, progress))
    return Language(
        **vars(description), fingerprint=digest([version, repr(description)]), arrays=arrays
    )


def _compile(description: Description, progress: Progress) -> Arrays:
    from proofer.engine.automaton import build

    task = f"Compiling the {description.name} dictionary"
    progress(task, 0)
    entries = shipped_entries(description, task, progress)
    progress(task, 0.6)
    arrays = build(*entries)._asdict() | {"sample": as_array(entries.sample())}
    progress(task, 1)
    return arrays
