"""Which of Unicode's scripts a letter belongs to."""

import unicodedata
from collections import Counter
from functools import cache

import numpy as np

from proofer.engine.arrays import Array

SCRIPTS = ("", "LATIN", "CYRILLIC", "GREEK", "OTHER")
"""Those whose letters OCR engines mistake for each other. The first stands for no letter."""


@cache
def script_of(char: str) -> str:
    """One of `SCRIPTS`."""
    if not char.isalpha():
        return ""
    # A letter's name begins with its script. Signs such as º and ʼ serve any script.
    script = unicodedata.name(char, "").partition(" ")[0]
    return script if script in SCRIPTS else "OTHER" if char >= "\u0530" else ""


def script_numbers(code_points: Array) -> Array:
    """Each character's place in `SCRIPTS`, in an array of the same shape."""
    table = np.bincount(code_points.ravel()).astype(np.bool_).astype(np.uint8)
    present = np.flatnonzero(table)
    table[present] = [SCRIPTS.index(script_of(chr(point))) for point in present.tolist()]
    numbers: Array = table[code_points]
    return numbers


def main_script(text: str) -> str:
    """The script of most of its letters."""
    counts = Counter(filter(None, map(script_of, text)))
    return max(counts, key=counts.__getitem__, default="")
