"""What each type may be: all that the sources proposed, each text once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from proofer.engine.arrays import Array, Columns, expand
from proofer.engine.findings import Origin
from proofer.engine.index.book import BookIndex
from proofer.engine.index.lattice import Kind
from proofer.engine.search.position import MOST_PARTS
from proofer.engine.sources import (
    cases,
    dictionary,
    marks,
    memory,
    numbers,
    readers,
    specks,
    unlisted,
)
from proofer.engine.sources.request import EVERYWHERE, NOWHERE, Proposals, Request
from proofer.engine.strings import Packed, numbered, pack, picked, where_true
from proofer.engine.text.tokens import LONGEST_WORD, core


def _as_read(request: Request) -> Proposals:
    types = request.of_kind(Kind.TOKEN, Kind.MERGE, Kind.LINE_JOIN)
    return Proposals.by_type(types, picked(request.book.lattice.reads, types))


def _answers(request: Request) -> Proposals:
    """They are weighed, but are no candidates, or learning from them would be too easy."""
    answers = Proposals.of(request.answers.items())
    return replace(answers, span=np.full(len(answers), NOWHERE))


SOURCES: dict[Origin, Callable[[Request], Proposals]] = {
    Origin.READ: _as_read,
    Origin.DICTIONARY: dictionary.propose,
    Origin.UNLISTED: unlisted.propose,
    Origin.CASE: cases.propose,
    Origin.SPECK: specks.propose,
    Origin.NUMBER: numbers.propose,
    Origin.MARK: marks.propose,
    Origin.READER: readers.propose,
    Origin.MEMORY: memory.propose,
    Origin.ANSWER: _answers,
}


@dataclass(frozen=True)
class Choices(Columns):
    """One row for each thing that a type may be, sorted by type."""

    type: Array
    text: Array  # of str
    spelling: Array  # rows with the same text share a number
    origin: Array
    everywhere: Array  # it was proposed for the type, and not just for some occurrences
    forms: Array  # [row, MOST_PARTS]: the text's words, as rows of the vocabulary

    @cached_property
    def as_read(self) -> Array:
        as_read: Array = self.origin & Origin.READ > 0
        return as_read

    @cached_property
    def printed(self) -> Packed:
        return pack(self.text.tolist())


@dataclass(frozen=True)
class Placed(Columns):
    """The choices that were proposed for one occurrence, with their sources' costs."""

    span: Array
    choice: Array
    cost: Array


def propose(request: Request) -> tuple[Choices, Placed]:
    lattice, parts = request.book.lattice, [source(request) for source in SOURCES.values()]
    proposed, origins = Proposals.join(parts), np.repeat(list(SOURCES), list(map(len, parts)))
    texts, spelling = numbered(proposed.text.tolist())
    forms, sizes = _forms_of(request.book, texts)

    unchanged = np.isin(lattice.kind, [Kind.WIDE, Kind.MARK])[proposed.type]
    for row in np.flatnonzero(unchanged).tolist():
        unchanged[row] = proposed.text[row] == lattice.reads[proposed.type[row]]
    wordlike = (lattice.packed.lengths[proposed.type] <= LONGEST_WORD) | (origins == Origin.READ)
    kept = np.flatnonzero(~unchanged & wordlike & (sizes[spelling] <= MOST_PARTS))
    proposed = proposed[kept]
    keys, choice = np.unique(proposed.type * len(texts) + spelling[kept], return_inverse=True)
    origin = np.zeros(len(keys), np.int64)
    np.bitwise_or.at(origin, choice, origins[kept])
    everywhere = np.bincount(choice, proposed.span == EVERYWHERE, len(keys)) > 0
    types, spelling = np.divmod(keys, max(1, len(texts)))
    return (
        Choices(
            types, np.array(texts, object)[spelling], spelling, origin, everywhere, forms[spelling]
        ),
        Placed(proposed.span, choice, proposed.cost)[proposed.span >= 0],
    )


def _forms_of(book: BookIndex, texts: list[str]) -> tuple[Array, Array]:
    """The vocabulary's rows for each text's first words, and how many words it has."""
    words = " ".join(texts).split(" ") if texts else []
    for place in np.flatnonzero(~where_true(str.isalpha, words)).tolist():
        words[place] = core(words[place])
    printed = pack(texts)
    sizes = 1 + printed.count_where(printed.chars == ord(" "))
    starts = np.cumsum(sizes) - sizes
    word, text = expand(starts, np.minimum(sizes, MOST_PARTS))
    forms = np.zeros((len(texts), MOST_PARTS), np.int32)
    forms[text, word - starts[text]] = book.vocabulary.add(words)[word]
    return forms, sizes
