"""A word list on its way into an automaton."""

import unicodedata
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array

LOWER = 1  # a curated list has the word in lower case
CAPITAL = 2  # a curated list has it capitalised or in capitals
COUNTED = 4  # its cost comes from a real frequency
SUSPECT = 8  # only the frequency list has it, and a word one edit away is far more frequent
ADDED = 16  # the user's

_SAMPLE_SIZE = 50_000


class Entries(NamedTuple):
    """A word may come twice: it then has the lower cost, and both tags."""

    words: list[str]
    costs: Array  # -ln P(word)
    tags: Array

    def sample(self) -> list[str]:
        """The commonest words that a curated list vouches for."""
        clean = np.flatnonzero(self.tags & (LOWER | CAPITAL | ADDED))
        commonest = clean[np.argsort(self.costs[clean], kind="stable")[:_SAMPLE_SIZE]]
        return list(dict.fromkeys(self.words[row] for row in commonest.tolist()))


def keyed(text: str) -> str:
    """Text as dictionaries hold it: lower case and composed, with no stress marks or long s."""
    text = unicodedata.normalize("NFC", text.replace("\u0364", "\u0308").lower())
    for written, plain in ("ſs", "’'", ("\u0301", ""), ("\u00ad", "")):
        text = text.replace(written, plain)
    return text
