"""Which writing system a letter belongs to."""

import unicodedata
from functools import cache

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.strings import Packed


@cache
def script_of(char: str) -> str:
    """`latin`, `cyrillic`, `greek` and so on, as Unicode's names begin. Empty for no letter."""
    return unicodedata.name(char, "").partition(" ")[0].lower() if char.isalpha() else ""


def in_script(script: str, code_points: Array) -> Array:
    table = np.bincount(code_points.ravel()).astype(np.bool_)
    table[table] = [script_of(chr(code)) == script for code in np.flatnonzero(table)]
    found: Array = table[code_points]
    return found


def mostly_in(script: str, words: Packed) -> Array:
    mostly: Array = 2 * words.count_where(in_script(script, words.chars)) > words.lengths
    return mostly
