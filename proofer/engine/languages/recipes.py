"""Which words go into a language's dictionary, by where its description says they come from."""

from collections.abc import Sequence
from importlib.machinery import PathFinder
from pathlib import Path

import numpy as np

from proofer.engine.languages.cache import digest
from proofer.engine.languages.description import Description
from proofer.engine.languages.entries import COUNTED, Entries
from proofer.engine.languages.inflection import inflected_entries
from proofer.engine.languages.published import published_entries, read_frequencies
from proofer.engine.languages.sources import Source
from proofer.progress import Progress

_RECIPE = "1"  # raise it when the same data would compile to something else
_COMMON_WORDS = 20_000
_DEAREST_COMMON_FORM = 12.5


def version_of(description: Description, sources: Sequence[Source] = ()) -> str:
    """Changes with whatever the words are compiled from."""
    letters = description.alphabet + description.loan_letters
    packages = ["wordfreq", "simplemma", description.origins.grammar.partition("/")[0]]
    parts = [_RECIPE, letters, repr(description.origins), *map(_release, filter(None, packages))]
    return digest([*parts, *(part for source in sources for part in (source.kind, source.data))])


def shipped_entries(description: Description, task: str, progress: Progress) -> Entries:
    if description.origins.grammar:
        return inflected_entries(description)
    return published_entries(description, task, progress)


def common_entries(description: Description, sources: Sequence[Source]) -> Entries:
    """Enough words to tell the language from others, found without compiling it."""
    if description.origins.grammar:
        return inflected_entries(description, _DEAREST_COMMON_FORM)
    frequencies = read_frequencies(description, "small") if description.origins.frequencies else {}
    words = list(frequencies)[:_COMMON_WORDS]
    costs = -np.log([frequencies[word] for word in words])
    return Entries(words, costs, np.full(len(words), COUNTED, np.uint8))


def _release(package: str) -> str:
    """The name of its metadata folder, which is found far sooner than `importlib.metadata` loads."""
    spec = PathFinder.find_spec(package)
    beside = Path(spec.origin).parents[1].glob(f"{package}-*-info") if spec and spec.origin else ()
    return " ".join(sorted(path.name for path in beside))
