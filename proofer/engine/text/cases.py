"""Capitals and small letters: which pattern a form has, and how surprising that is."""

from collections.abc import Container, Sequence
from enum import IntEnum
from itertools import takewhile

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.strings import pack, where_char
from proofer.engine.text.tokens import preceding


class Case(IntEnum):
    SMALL = 0
    TITLE = 1
    CAPITALS = 2
    IRREGULAR = 3
    NONE = 4


def cases_of(forms: Sequence[str], name_prefixes: Container[str] = ()) -> Array:
    """Each part of a form may have its own case, as in `anti-Semitic`, and so may `McKay`."""
    packed = pack(forms)
    capital, small = where_char(str.isupper, packed.chars), where_char(str.islower, packed.chars)
    wordy = where_char(str.isalnum, packed.chars)
    inside = wordy & preceding(wordy)
    inside[packed.offsets[:-1][packed.lengths > 0]] = False
    part = np.cumsum(~inside)
    strays = packed.count_where(capital & inside & (np.bincount(part, small) > 0)[part])
    for row in np.flatnonzero(strays == 1).tolist():
        form = forms[row]
        strays[row] = form[0] + "".join(takewhile(str.islower, form[1:])) not in name_prefixes
    capitals, smalls = packed.count_where(capital), packed.count_where(small)
    tests = {
        Case.NONE: capitals + smalls == 0,
        Case.CAPITALS: (smalls == 0) & (packed.count_where(capital & inside) > 0),
        Case.IRREGULAR: strays > 0,
        Case.SMALL: (capitals == 0) | where_char(str.islower, packed.initials),
    }
    return np.select(list(tests.values()), list(tests), Case.TITLE).astype(np.int8)


def case_costs(
    case: Array, title: Array, opening: Array | float, capitals_around: Array | float
) -> Array:
    """What a word's case costs, given how often it opens a sentence or stands among capitals."""
    capital = title + (1 - title) * 0.85 * opening
    quiet = 1 - 0.7 * capitals_around
    probability = np.select(
        [case == Case.SMALL, case == Case.TITLE, case == Case.CAPITALS, case == Case.IRREGULAR],
        [
            quiet * (1 - capital),
            quiet * capital,
            0.002 + 0.02 * capital + 0.7 * capitals_around,
            1e-5,
        ],
        1,
    )
    costs: Array = -np.log(probability)
    return costs
