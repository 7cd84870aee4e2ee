"""What a source is asked, and what it answers."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array, Columns
from proofer.engine.channel.calibration import Calibration
from proofer.engine.channel.channel import Channel
from proofer.engine.config import Beam
from proofer.engine.index.book import BookIndex
from proofer.engine.index.lattice import Kind
from proofer.engine.search.graph import WordGraph
from proofer.engine.search.moves import Moves, noisy_moves
from proofer.engine.search.walk import walk
from proofer.engine.strings import Packed, unpack

EVERYWHERE, NOWHERE = -1, -2


@dataclass(frozen=True)
class Proposals(Columns):
    type: Array
    text: Array  # of str, in plain form
    span: Array  # the one occurrence that it is meant for, or EVERYWHERE
    cost: Array  # the source's own score: the most that the misreading costs there

    @classmethod
    def by_type(cls, types: Array, texts: Iterable[str]) -> "Proposals":
        everywhere = np.full(len(types), EVERYWHERE)
        return cls(types, np.fromiter(texts, object), everywhere, np.full(len(types), np.inf))

    @classmethod
    def of(cls, pairs: Iterable[tuple[int, str]]) -> "Proposals":
        """From pairs of a type and a text."""
        listed = list(pairs)
        return cls.by_type(np.array([p[0] for p in listed], np.int64), (p[1] for p in listed))


class Found(NamedTuple):
    """What a walk found, each type's best first."""

    types: Array
    texts: Packed
    costs: Array

    def where(self, wanted: Array) -> "Found":
        rows = np.flatnonzero(wanted)
        return Found(self.types[rows], self.texts.take(rows), self.costs[rows])

    def proposals(self) -> Proposals:
        return Proposals.by_type(self.types, unpack(self.texts))


@dataclass(frozen=True, eq=False)
class Request:
    book: BookIndex
    calibration: Calibration
    channel: Channel
    types: Array  # those that candidates are wanted for
    answers: Mapping[int, str]  # what a person says that some words are

    @property
    def thorough(self) -> bool:
        """A sample for calibration is not worth the slower searches."""
        return len(self.types) == len(self.book.lattice.reads)

    def of_kind(self, *kinds: Kind) -> Array:
        chosen: Array = self.types[np.isin(self.book.lattice.kind[self.types], kinds)]
        return chosen

    def at(self, pairs: Iterable[tuple[int, str]], cost: float = np.inf) -> Proposals:
        """Proposals for single occurrences, from pairs of a span and a text."""
        by_span = Proposals.of(pairs)
        types, costs = self.book.lattice.type[by_span.type], np.full(len(by_span), cost)
        return replace(by_span, type=types, span=by_span.type, cost=costs)[
            np.isin(types, self.types)
        ]

    @cached_property
    def words(self) -> Array:
        tokens = self.of_kind(Kind.TOKEN)
        words: Array = tokens[~self.book.bare_marks[tokens]]
        return words

    @cached_property
    def own_costs(self) -> Array:
        """By word: what it costs as it stands, which bounds the search for others."""
        book = self.book
        listed = book.vocabulary.listed_costs(self.calibration)[book.form]
        unlisted = book.words.character_cost - np.log(self.calibration.novelty)
        costs: Array = np.minimum(listed, unlisted)
        return costs

    @cached_property
    def graph(self) -> WordGraph:
        return self.book.graph()

    @cached_property
    def moves(self) -> Moves:
        return self.moves_of(self.channel)

    def moves_of(self, channel: Channel) -> Moves:
        costs = np.append(self.calibration.dictionary_costs, 0)  # the book's own words come last
        variants = self.book.knowledge.variants
        return noisy_moves(self.graph, costs, channel, variants, self.calibration.variant_costs)

    def walk(
        self,
        types: Array,
        limits: Array,
        beam: Beam,
        moves: Moves | None = None,
        texts: Packed | None = None,
    ) -> Found:
        """Dictionary words for the types, or for the `texts` that stand in for them."""
        texts = texts or self.book.lattice.packed.take(types)
        found, printed = walk(self.graph, moves or self.moves, texts, limits, beam)
        return Found(types[found["word"]], printed, found["cost"])
