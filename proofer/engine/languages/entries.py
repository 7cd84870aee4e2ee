"""A word list on its way into an automaton."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.strings import Packed, pack, unpack
from proofer.engine.text.typesetting import LETTER, plain

LOWER = 1  # a curated list has the word in lower case
CAPITAL = 2  # a curated list has it capitalised or in capitals
COUNTED = 4  # its cost comes from a real frequency
SUSPECT = 8  # only the frequency list has it, and a word one edit away is far more frequent
ADDED = 16  # the user's

SAMPLE_SIZE = 50_000

_LONGEST_WORD = 64
WORD = re.compile(rf"(?<!\w){LETTER}++(?:['-]{LETTER}++)*+(?!\w)")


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
        parts = [cls.of([], np.zeros(0), 0), *parts]

        return cls(
            Packed.join([part.words for part in parts]),
            np.concatenate([part.costs for part in parts]),
            np.concatenate([part.tags for part in parts]),
        )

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
        return list(dict.fromkeys(unpack(self.take(commonest).words)))


def keyed(text: str) -> str:
    """Text as dictionaries hold it: plain forms in lower case."""
    return plain(text).lower()


def words_in(text: str) -> list[str]:
    """The words of running text, made whole where a line broke them."""
    return [word for word in WORD.findall(plain(text)) if len(word) <= _LONGEST_WORD]
