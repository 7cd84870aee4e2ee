"""Many strings as one array of code points, which is how the kernels take and return them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import count, islice, pairwise
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array, expand, sum_within


class Packed(NamedTuple):
    chars: Array  # uint32
    offsets: Array  # int64; a string ends where the next begins

    @classmethod
    def join(cls, parts: Sequence["Packed"]) -> "Packed":
        lengths = np.concatenate([[0], *(part.lengths for part in parts)])
        return cls(np.concatenate([part.chars for part in parts]), lengths.cumsum())

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets)

    @property
    def initials(self) -> Array:
        """Each string's first code point, or 0 if it is empty."""
        initials: Array = np.append(self.chars, np.uint32(0))[self.offsets[:-1]]
        return initials * (self.lengths > 0)

    def take(self, rows: Array) -> "Packed":
        lengths = self.offsets[rows + 1] - self.offsets[rows]
        places, _ = expand(self.offsets[rows], lengths)
        return Packed(self.chars[places], np.append(0, np.cumsum(lengths)))

    def count_where(self, by_char: Array) -> Array:
        return sum_within(by_char, self.offsets)


def pack(strings: Sequence[str]) -> Packed:
    offsets = np.append(0, np.cumsum(np.fromiter(map(len, strings), np.int64, len(strings))))
    # A bytearray, since Numba would compile each kernel again for a read-only array.
    encoded = bytearray("".join(strings), "utf-32-le", "surrogatepass")
    return Packed(np.frombuffer(encoded, np.uint32), offsets)


def unpack(packed: Packed) -> list[str]:
    text = as_text(packed.chars)
    return [text[start:end] for start, end in pairwise(packed.offsets.tolist())]


def as_text(chars: Array) -> str:
    return chars.tobytes().decode("utf-32-le", "surrogatepass")


def code_points_of(strings: Array) -> Array:
    """One row for each of NumPy's fixed-width strings, filled up with zeros."""
    return np.ascontiguousarray(strings).view(np.uint32).reshape(-1, strings.itemsize // 4)


def where_true(test: Callable[[str], object], strings: Iterable[str]) -> Array:
    return np.fromiter(map(test, strings), np.bool_)


def where_char(test: Callable[[str], object], code_points: Array) -> Array:
    """The same for characters, each of which is tested only once."""
    table = np.bincount(code_points).astype(np.bool_)
    table[table] = where_true(test, map(chr, np.flatnonzero(table)))
    passed: Array = table[code_points]
    return passed


def picked(strings: Sequence[str], rows: Array) -> list[str]:
    return list(map(strings.__getitem__, rows.tolist()))


class Numbering:
    """Gives each string the next free number when it is first met."""

    def __init__(self) -> None:
        self._numbers = defaultdict[str, int](count().__next__)
        self.strings: list[str] = []

    def __len__(self) -> int:
        return len(self.strings)

    def numbers(self, strings: Sequence[str]) -> Array:
        numbers = np.fromiter(map(self._numbers.__getitem__, strings), np.int64, len(strings))
        self.strings += islice(self._numbers, len(self.strings), None)
        return numbers


def numbered(strings: Sequence[str]) -> tuple[list[str], Array]:
    """The distinct strings in order of appearance, and each string's place among them."""
    numbering = Numbering()
    return numbering.strings, numbering.numbers(strings)


def alphabetised(strings: Sequence[str]) -> tuple[list[str], Array]:
    """The same in sorted order, in which a walk can reuse much of its work on the last word."""
    distinct, place = numbered(strings)
    order = np.array(sorted(range(len(distinct)), key=distinct.__getitem__), np.int64)
    return picked(distinct, order), np.argsort(order)[place]
