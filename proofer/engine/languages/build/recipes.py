"""Which words go into a language's dictionary, by where its description says they come from."""

from collections.abc import Sequence
from functools import cache
from itertools import chain, islice, zip_longest
from typing import TYPE_CHECKING

import numpy as np

from proofer.engine.languages.build.additions import added_entries
from proofer.engine.languages.build.inflection import inflected_entries
from proofer.engine.languages.build.paradigms import completed
from proofer.engine.languages.build.published import common_words, published_entries
from proofer.engine.languages.cache import Arrays, as_array, as_words, digest
from proofer.engine.languages.description import Description, package_folder
from proofer.engine.languages.entries import ADDED, COUNTED, SAMPLE_SIZE, SUSPECT, Entries
from proofer.engine.languages.sources import Source
from proofer.progress import Progress

if TYPE_CHECKING:
    from proofer.engine.automata.automaton import Automaton

_RECIPE = "2"  # raise it when the same data would compile to something else
# Narrow letters save memory, but Numba takes a second to compile its kernels for them too.
_MANY_WORDS = 2_500_000
_DEAREST_COMMON_FORM = 11.5


def automaton_in(arrays: Arrays) -> "Automaton":
    from proofer.engine.automata.automaton import Automaton

    return Automaton(*(arrays[name] for name in Automaton._fields))


def version_of(description: Description, sources: Sequence[Source] = ()) -> str:
    """Changes with whatever the words are compiled from."""
    letters = description.alphabet + description.loan_letters
    packages = ["wordfreq", "simplemma", description.origins.grammar.partition("/")[0]]
    origins = {key: value for key, value in vars(description.origins).items() if value}
    parts = [_RECIPE, letters, repr(origins), *map(_release, filter(None, packages))]
    return digest([*parts, *(part for source in sources for part in (source.kind, source.data))])


def shipped_entries(description: Description, task: str, progress: Progress) -> Entries:
    origins = description.origins
    if not origins.has_words:
        return Entries.joined([])
    if origins.grammar:
        return inflected_entries(description)
    entries = published_entries(description, task, progress)
    return completed(entries, origins.paradigms) if origins.paradigms else entries


def compile_shipped(description: Description, progress: Progress) -> Arrays:
    task = f"Compiling the {description.name} dictionary"
    progress(task, 0)
    entries = shipped_entries(description, task, progress)
    progress(task, 0.6)
    from proofer.engine.automata.automaton import build_packed

    sample = as_array(entries.sample())
    entries = entries._replace(costs=entries.costs.astype(np.float32))
    if len(entries.tags) < _MANY_WORDS:
        entries = entries.with_letters_as(np.uint32)
    arrays = build_packed(*entries)._asdict() | {"sample": sample}
    progress(task, 1)
    return arrays


def compile_added(
    description: Description, shipped: Arrays, sources: Sequence[Source], progress: Progress
) -> Arrays:
    task = f"Adding your dictionaries to {description.name}"
    progress(task, 0)
    from proofer.engine.automata.automaton import build_packed
    from proofer.engine.languages.build.union import union

    entries = added_entries(sources, alone=not description.origins.has_words)
    progress(task, 0.5)
    words = union(automaton_in(shipped), build_packed(*entries))
    words.tags[words.tags & ADDED > 0] &= 0xFF ^ SUSPECT
    # The user's words and the shipped ones take turns, so that any head of the sample has both.
    turns = chain.from_iterable(zip_longest(as_words(shipped["sample"]), entries.sample()))
    sample = islice(dict.fromkeys(filter(None, turns)), SAMPLE_SIZE)
    progress(task, 1)
    return words._asdict() | {"sample": as_array(sample)}


def common_entries(description: Description, sources: Sequence[Source], most: int) -> Entries:
    """Enough words to tell the language from others, found without compiling it."""
    if description.origins.grammar:
        entries = inflected_entries(description, _DEAREST_COMMON_FORM)
    elif description.origins.frequencies:
        entries = Entries.of(*common_words(description.origins.frequencies, most), COUNTED)
    else:
        entries = added_entries(sources, alone=True)
    return entries.take(np.argsort(entries.costs, kind="stable")[:most])


@cache
def _release(package: str) -> str:
    """The name of its metadata folder, found far sooner than `importlib.metadata` loads."""
    beside = package_folder(package).parent.glob(f"{package}-*-info")
    return " ".join(sorted(path.name for path in beside))
