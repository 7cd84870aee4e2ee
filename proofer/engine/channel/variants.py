"""The ways in which print may depart from the dictionaries and still be right."""

from collections.abc import Sequence
from enum import IntEnum
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.languages import Language
from proofer.engine.strings import Packed

LONGEST_VARIANT = 7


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
        """It is a spelling, and no joint, elision, clitic or final mark."""
        attached = not self.modern and ("'" in self.printed or self.printed in FINAL_MARKS)
        return self.place < Place.JOINT and not attached

    @property
    def usual_cost(self) -> float:
        if self.place == Place.JOINT:
            return 0 if self.printed == " " else 3
        return 3.5


FINAL_MARKS = tuple(",.;:!?")  # which may be misread as a word's last letter
JOINTS = (
    *(Variant("", joint, Place.JOINT) for joint in (" ", "-", "'", ", ", ". ", "; ", ": ", ".")),
    *(Variant("", mark, Place.END) for mark in FINAL_MARKS),
)


def variants_of(languages: Sequence[Language]) -> list[Variant]:
    variants = list(JOINTS) if languages else [*JOINTS, Variant("", "", Place.COMPOUND)]
    for language in languages:
        variants += [Variant("", joint, Place.COMPOUND) for joint in language.compound_joints]
        variants += [Variant("", clitic, Place.END) for clitic in language.clitics]
        variants += [Variant("", elided, Place.START) for elided in language.elisions]
        variants += [Variant(s.modern, s.printed, Place[s.at.upper()]) for s in language.spellings]
    fitting = (v for v in variants if max(len(v.modern), len(v.printed)) <= LONGEST_VARIANT)
    return list(dict.fromkeys(fitting))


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
