"""The ways in which print may depart from the dictionaries and still be right."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.languages import Language
from proofer.engine.strings import Packed

LONGEST_VARIANT = 5


class Place(IntEnum):
    ANYWHERE = 0
    START = 1
    END = 2
    JOINT = 3  # ends one word and begins another
    COMPOUND = 4  # the same, but only between words long enough to be meant


class Variant(NamedTuple):
    """Print has `printed` where the dictionary has `modern`. Neither is an error."""

    modern: str
    printed: str
    place: Place

    @property
    def old(self) -> bool:
        """It is a spelling, and no way of joining words or of ending one."""
        return self not in JOINTS

    @property
    def usual_cost(self) -> float:
        if self.place == Place.JOINT:
            return 0 if self.printed == " " else 3
        return 3.5


FINAL_MARKS = tuple(",.;:!?")  # which may be misread as a word's last letter
JOINTS = (
    *(Variant("", joint, Place.JOINT) for joint in (" ", "-", "'", ", ", ". ", "; ", ": ", ".")),
    *(Variant("", joint, Place.COMPOUND) for joint in ("", "s")),
    Variant("", "'s", Place.END),
    *(Variant("", mark, Place.END) for mark in FINAL_MARKS),
)


def variants_of(languages: Sequence[Language]) -> list[Variant]:
    spellings = (
        Variant(spelling.modern, spelling.printed, Place[spelling.at.upper()])
        for language in languages
        for spelling in language.spellings
        if max(len(spelling.modern), len(spelling.printed)) <= LONGEST_VARIANT
    )
    return list(dict.fromkeys([*JOINTS, *spellings]))


def occurrences(words: Packed, string: str, place: Place) -> Array:
    """How often each word has `string` in that place. A joint's place is the end."""
    chars, offsets = words
    if place == Place.ANYWHERE:
        starts = np.flatnonzero(chars == ord(string[0])) if string else np.arange(len(chars))
        word = np.searchsorted(offsets, starts, "right") - 1
    else:
        word = np.arange(len(offsets) - 1)
        starts = offsets[:-1] if place == Place.START else offsets[1:] - len(string)
    fits = (starts >= offsets[word]) & (starts + len(string) <= offsets[word + 1])
    for step, char in enumerate(string):
        fits[fits] = chars[starts[fits] + step] == ord(char)
    return np.bincount(word[fits], minlength=len(offsets) - 1)
