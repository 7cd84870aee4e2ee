"""Many strings as one array of code points, which is how the kernels take and return them."""

from collections.abc import Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array


class Packed(NamedTuple):
    chars: Array  # uint32
    offsets: Array  # int64; a string ends where the next begins


def pack(strings: Sequence[str]) -> Packed:
    offsets = np.fromiter(accumulate(map(len, strings), initial=0), np.int64, len(strings) + 1)
    # A bytearray, since Numba would compile each kernel again for a read-only array.
    encoded = bytearray("".join(strings), "utf-32-le", "surrogatepass")
    return Packed(np.frombuffer(encoded, np.uint32), offsets)


def unpack(packed: Packed) -> list[str]:
    text = as_text(packed.chars)
    return [text[start:end] for start, end in pairwise(packed.offsets.tolist())]


def as_text(chars: Array) -> str:
    return chars.tobytes().decode("utf-32-le", "surrogatepass")
