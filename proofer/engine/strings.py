"""Many strings as one array of code points, which is how the kernels take and return them."""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array


class Packed(NamedTuple):
    chars: Array  # uint32
    offsets: Array  # int64; a string ends where the next begins


def pack(strings: Sequence[str]) -> Packed:
    offsets = np.zeros(len(strings) + 1, np.int64)
    np.cumsum(np.fromiter(map(len, strings), np.int64, len(strings)), out=offsets[1:])
    encoded = bytearray("".join(strings), "utf-32-le", "surrogatepass")
    return Packed(np.frombuffer(encoded, np.uint32), offsets)


def unpack(packed: Packed) -> list[str]:
    text = packed.chars.tobytes().decode("utf-32-le", "surrogatepass")
    return [text[start:end] for start, end in pairwise(packed.offsets.tolist())]
