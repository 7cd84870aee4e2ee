"""What each reading may be: all that the sources proposed, each text once."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array, Columns, expand
from proofer.engine.candidates.search import MOST_PARTS
from proofer.engine.findings import Origin
from proofer.engine.strings import Packed, numbered, pack, where_true
from proofer.engine.text.book import Book
from proofer.engine.text.lattice import Kind
from proofer.engine.text.tokens import LONGEST_WORD, core


class Proposals(NamedTuple):
    readings: Array
    texts: list[str]

    @classmethod
    def of(cls, pairs: Iterable[tuple[int, str]]) -> "Proposals":
        listed = list(pairs)
        return cls(np.array([pair[0] for pair in listed], np.int64), [pair[1] for pair in listed])

    @classmethod
    def join(cls, *parts: "Proposals") -> "Proposals":
        readings = np.concatenate([part.readings for part in parts])
        return cls(readings, [text for part in parts for text in part.texts])


@dataclass(frozen=True)
class Choices(Columns):
    """One row for each thing that a reading may be, sorted by reading."""

    reading: Array
    text: Array  # of str
    spelling: Array  # rows with the same text share a number
    origin: Array
    forms: Array  # [row, MOST_PARTS]: the text's words, as glossary rows

    @cached_property
    def as_read(self) -> Array:
        as_read: Array = self.origin & Origin.READ > 0
        return as_read

    @cached_property
    def printed(self) -> Packed:
        return pack(self.text.tolist())


def collate(book: Book, by_origin: Mapping[Origin, Proposals]) -> Choices:
    reading, proposed = Proposals.join(*by_origin.values())
    origins = np.repeat(list(by_origin), [len(part.texts) for part in by_origin.values()])
    texts, spelling = numbered(proposed)
    forms, sizes = _forms_of(book, texts)

    unchanged = np.isin(book.lattice.kind, [Kind.WIDE, Kind.MARK])[reading]
    for row in np.flatnonzero(unchanged).tolist():
        unchanged[row] = proposed[row] == book.lattice.reads[reading[row]]
    wordlike = (book.packed_reads.lengths[reading] <= LONGEST_WORD) | (origins == Origin.READ)
    kept = np.flatnonzero(~unchanged & wordlike & (sizes[spelling] <= MOST_PARTS))
    keys, place = np.unique(reading[kept] * len(texts) + spelling[kept], return_inverse=True)
    origin = np.zeros(len(keys), np.int64)
    np.bitwise_or.at(origin, place, origins[kept])
    reading, spelling = np.divmod(keys, max(1, len(texts)))
    return Choices(reading, np.array(texts, object)[spelling], spelling, origin, forms[spelling])


def _forms_of(book: Book, texts: list[str]) -> tuple[Array, Array]:
    """The glossary rows of each text's first words, and how many words it has."""
    words = " ".join(texts).split(" ") if texts else []
    for place in np.flatnonzero(~where_true(str.isalpha, words)).tolist():
        words[place] = core(words[place])
    printed = pack(texts)
    sizes = 1 + printed.count_where(printed.chars == ord(" "))
    starts = np.cumsum(sizes) - sizes
    word, text = expand(starts, np.minimum(sizes, MOST_PARTS))
    forms = np.zeros((len(texts), MOST_PARTS), np.int32)
    forms[text, word - starts[text]] = book.glossary.add(words)[word]
    return forms, sizes
