"""What each type may be: all that the sources proposed, each text once."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from proofer.engine.arrays import Array, Columns, expand, group_sum
from proofer.engine.findings import Origin
from proofer.engine.index.book import BookIndex
from proofer.engine.index.lattice import Kind
from proofer.engine.search.position import MOST_PARTS
from proofer.engine.sources import (
    alternatives,
    cases,
    dictionary,
    hyphens,
    memory,
    numbers,
    readers,
    specks,
    splits,
    unlisted,
)
from proofer.engine.sources.request import EVERYWHERE, NOWHERE, Proposals, Request
from proofer.engine.strings import Packed, numbered, pack, picked, where_true
from proofer.engine.text.tokens import LONGEST_WORD, core

_USUAL_FIT = 1.5  # in nats: how much likelier its neighbours make a word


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
    Origin.SPLIT: splits.propose,
    Origin.HYPHEN: hyphens.propose,
    Origin.ALTERNATIVE: alternatives.propose,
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
    middle_cost: Array  # of the words that have no room there: only the ends meet the context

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
    origin: Array
    cost: Array


def propose(request: Request) -> tuple[Choices, Placed]:
    lattice, parts = request.book.lattice, [source(request) for source in SOURCES.values()]
    proposed, origins = Proposals.join(parts), np.repeat(list(SOURCES), list(map(len, parts)))
    texts, spelling = numbered(proposed.text.tolist())
    forms, middle_costs = _forms_of(request.book, texts)

    unchanged = (lattice.kind == Kind.WIDE)[proposed.type]
    for row in np.flatnonzero(unchanged).tolist():
        unchanged[row] = proposed.text[row] == lattice.reads[proposed.type[row]]
    wordlike = (lattice.packed.lengths[proposed.type] <= LONGEST_WORD) | (origins == Origin.READ)
    kept = np.flatnonzero(~unchanged & wordlike)
    proposed = proposed[kept]
    keys, choice = np.unique(proposed.type * len(texts) + spelling[kept], return_inverse=True)
    origin = np.zeros(len(keys), np.int64)
    np.bitwise_or.at(origin, choice, origins[kept])
    everywhere = np.bincount(choice, proposed.span == EVERYWHERE, len(keys)) > 0
    types, spelling = np.divmod(keys, max(1, len(texts)))
    return (
        Choices(
            types,
            np.array(texts, object)[spelling],
            spelling,
            origin,
            everywhere,
            forms[spelling],
            middle_costs[spelling],
        ),
        Placed(proposed.span, choice, origins[kept], proposed.cost)[proposed.span >= 0],
    )


def _forms_of(book: BookIndex, texts: list[str]) -> tuple[Array, Array]:
    """The vocabulary's rows for each text's first and last words, and the cost of the others."""
    words = " ".join(texts).split(" ") if texts else []
    for place in np.flatnonzero(~where_true(str.isalpha, words)).tolist():
        words[place] = core(words[place])
    printed = pack(texts)
    sizes = 1 + printed.count_where(printed.chars == ord(" "))
    part, text = expand(0 * sizes, sizes)
    rows, middle = book.vocabulary.add(words), (part >= MOST_PARTS - 1) & (part < sizes[text] - 1)
    forms = np.zeros((len(texts), MOST_PARTS), np.int32)
    forms[text[~middle], np.minimum(part, MOST_PARTS - 1)[~middle]] = rows[~middle]
    costs = np.minimum(book.forms.cost[rows[middle]], 20) - _USUAL_FIT
    return forms, group_sum(text[middle], costs, len(texts))
