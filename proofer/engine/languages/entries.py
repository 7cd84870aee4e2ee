"""A word list on its way into an automaton."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.strings import Packed, pack, unpack
from proofer.engine.text.tokens import LONGEST_WORD, WORD
from proofer.engine.text.typesetting import plain

LOWER = 1  # a curated list has the word in lower case
CAPITAL = 2  # a curated list has it capitalised or in capitals
COUNTED = 4  # its cost comes from a real frequency
SUSPECT = 8  # only the frequency list has it, and a word one edit away is far more frequent
ADDED = 16  # the user's

SAMPLE_SIZE = 50_000

ENTRY = re.compile(rf"(?<!\w)(?>{WORD.pattern})(?:['-](?>{WORD.pattern}))*+(?!\w)")
"""What a dictionary can hold: words in plain form, joined by hyphens or apostrophes."""


class Entries(NamedTuple):
    """A word may come twice: it then has the lower cost, and both tags."""

    words: Packed
    costs: Array  # -ln P(word)
    tags: Array

    @classmethod
    def of(cls, words: Sequence[str], costs: Array, tags: Array | int) -> "Entries":
        return cls(pack(words), costs, np.full(len(words), tags, np.uint8))

    @classmethod
    def joined(cls, parts: Sequence["Entries"]) -> "Entries":
        parts = parts or [cls.of([], np.zeros(0), 0)]
        return cls(
            Packed.join([part.words for part in parts]),
            np.concatenate([part.costs for part in parts]),
            np.concatenate([part.tags for part in parts]),
        )

    def with_letters_as(self, dtype: type[np.unsignedinteger]) -> "Entries":
        """Millions of forms take 100 MB less while their letters are held in 16 bits."""
        return self._replace(words=self.words._replace(chars=self.words.chars.astype(dtype)))

    def strings(self) -> list[str]:
        return unpack(self.with_letters_as(np.uint32).words)

    def take(self, rows: Array) -> "Entries":
        return Entries(self.words.take(rows), self.costs[rows], self.tags[rows])

    def unmarked(self, marks: Mapping[str, str]) -> tuple[Array, "Entries"]:
        """The rows with a letter such as ё, and those entries with е in its place."""
        places = [np.flatnonzero(self.words.chars == ord(marked)) for marked in marks]
        every_place = np.concatenate([np.zeros(0, np.int64), *places])
        rows = np.unique(np.searchsorted(self.words.offsets, every_place, "right") - 1)
        twins = self.take(rows)
        for marked, bare in marks.items():
            twins.words.chars[twins.words.chars == ord(marked)] = ord(bare)
        return rows, twins

    def sample(self) -> list[str]:
        """The commonest words that a curated list or the user vouches for."""
        clean = np.flatnonzero(self.tags & (LOWER | CAPITAL | ADDED))
        commonest = clean[np.argsort(self.costs[clean], kind="stable")[:SAMPLE_SIZE]]
        return list(dict.fromkeys(self.take(commonest).strings()))


def keyed(text: str) -> str:
    """Text as dictionaries hold it: plain forms in lower case."""
    return plain(text).lower()


def words_in(text: str) -> list[str]:
    """The words of running text, made whole where a line broke them."""
    return [word for word in ENTRY.findall(plain(text)) if len(word) <= LONGEST_WORD]
