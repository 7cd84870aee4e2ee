"""The alphabet of one book."""

import unicodedata
from collections.abc import Iterable
from functools import cached_property

import numpy as np

from proofer.engine.arrays import Array

_MOST_SYMBOLS = 320


class Symbols:
    """Small numbers for the characters that matter in one book. All others share number 0."""

    def __init__(self, chars: Iterable[str]) -> None:
        usable = (char for char in dict.fromkeys(chars) if 0 < ord(char) < 0xFFFF)
        self.chars = ["\0", *usable][:_MOST_SYMBOLS]
        self.number = {char: number for number, char in enumerate(self.chars)}
        self.table = np.zeros(0x10000, np.uint16)
        self.table[[ord(char) for char in self.chars]] = np.arange(len(self.chars))

    def __len__(self) -> int:
        return len(self.chars)

    def encode(self, code_points: Array) -> Array:
        numbers: Array = self.table[np.minimum(code_points, 0xFFFF)]
        return numbers

    @cached_property
    def other_case(self) -> Array:
        """By symbol: its capital or its small letter, or else itself."""
        return np.array(
            [self.number.get(char.swapcase(), own) for char, own in self.number.items()]
        )

    @cached_property
    def kindred(self) -> Array:
        """Which pairs differ only in case or in an accent."""
        base = np.array([ord(unicodedata.normalize("NFD", char.lower())[0]) for char in self.chars])
        same: Array = base[:, None] == base
        return same
