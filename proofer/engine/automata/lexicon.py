"""Every word of a list that lies within a few edits of a query."""

import ctypes
import sys
from collections.abc import Iterable
from itertools import count, islice
from typing import Protocol, Self

import numpy as np

from proofer.engine.automata import levenshtein
from proofer.engine.automata.automaton import Automaton, build, reverse
from proofer.engine.strings import as_text, pack
from proofer.errors import ProoferError

_QUERIES_AT_ONCE = 256
_AFFORDABLE = {k: levenshtein.affordable(k) for k in range(levenshtein.MAX_DISTANCE + 1)}


class WordList(Protocol):
    """Such as a language."""

    @property
    def words(self) -> Automaton: ...

    @property
    def reversed_words(self) -> Automaton: ...


class Lexicon:
    """Minimal automata of some words and of their reversals. Threads may share one.

    A letter is a code point: neither case nor Unicode normalisation is touched.
    """

    def __init__(self, forward: Automaton, backward: Automaton | None = None) -> None:
        self._graphs = (
            levenshtein.graph_of(forward),
            levenshtein.graph_of(backward or reverse(forward)),
        )
        alphabet = set(np.unique(forward.label).tolist())
        self._highest = max(alphabet, default=0)
        self._separator = next(point for point in count() if point not in alphabet)
        _release_freed_memory()

    @classmethod
    def from_words(cls, words: Iterable[str]) -> Self:
        return cls(build(list(words)))

    @classmethod
    def from_language(cls, language: WordList) -> Self:
        """Over a language's words, which are in lower case."""
        return cls(language.words, language.reversed_words)

    @property
    def nbytes(self) -> int:
        """The memory that its arrays take."""
        return sum(array.nbytes for graph in self._graphs for array in graph)

    def search(
        self,
        query: str,
        distance: int = 2,
        *,
        transpositions: bool = False,
        merges: bool = False,
        splits: bool = False,
    ) -> list[str]:
        """Every word within `distance` edits of `query`, once, in no particular order.

        An edit inserts, deletes or replaces a letter. Optionally it also swaps two neighbours
        (`transpositions`), reads any two letters of the word as one (`merges`), or any one as
        two (`splits`). No letter takes part in two edits.
        """
        return self._search([query], distance, (transpositions, merges, splits))[0]

    def search_many(
        self,
        queries: Iterable[str],
        distance: int = 2,
        *,
        transpositions: bool = False,
        merges: bool = False,
        splits: bool = False,
    ) -> list[list[str]]:
        """What `search` gives for each query, with less overhead."""
        results, remaining = [], iter(queries)
        while batch := list(islice(remaining, _QUERIES_AT_ONCE)):
            results += self._search(batch, distance, (transpositions, merges, splits))
        return results

    def _search(
        self, queries: list[str], distance: int, operations: tuple[bool, bool, bool]
    ) -> list[list[str]]:
        if distance not in _AFFORDABLE:
            raise ProoferError(f"cannot search at distance {distance!r}. Give 0, 1, 2 or 3.")
        chars, offsets = pack(queries)
        results: list[list[str]] = []
        room = 2**12 if len(queries) == 1 else 2**15
        while len(results) < len(queries):
            found, counts = levenshtein.search(
                self._graphs,
                chars,
                offsets[len(results) :],
                distance,
                operations,
                _AFFORDABLE[distance],
                self._highest,
                self._separator,
                room,
            )
            if not len(counts):
                room *= 8
            words = iter(as_text(found).split(chr(self._separator)))
            results += [list(islice(words, size)) for size in counts.tolist()]
        return results


def _release_freed_memory() -> None:
    """glibc would hold on to the builder's scratch space, many times the size of the result."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
