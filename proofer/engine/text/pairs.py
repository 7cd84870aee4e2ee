"""Which brackets and quotation marks have a partner."""

import numpy as np

from proofer.engine.arrays import Array
from proofer.engine.strings import where_char

BRACKETS = {"(": ")", "[": "]", "{": "}", "⟨": "⟩"}
_QUOTES = ('"“”„', "«»", "'‘’‚")
_BRACKET_REACH, _QUOTE_REACH = 1000, 1500  # characters


def paired_brackets(code_points: Array) -> Array:
    """Their places, in order. Of nested pairs of one kind, all that are close together count."""
    found = []
    for opening, closing in BRACKETS.items():
        opens, closes = (np.flatnonzero(code_points == ord(mark)) for mark in (opening, closing))
        open_now: list[int] = []
        for place in np.union1d(opens, closes).tolist():
            if code_points[place] == ord(opening):
                open_now.append(place)
            elif open_now and place - (partner := open_now.pop()) < _BRACKET_REACH:
                found += [partner, place]
    return np.sort(np.array(found, np.int64))


def paired_quotes(code_points: Array) -> Array:
    """Languages turn these marks either way, so only the side that the words are on tells."""
    found = []
    for marks in _QUOTES:
        places = np.flatnonzero(np.isin(code_points, [*map(ord, marks)]))
        before, after = code_points[places - 1], code_points[places + 1]
        inside = where_char(str.isalnum, before) & where_char(str.isalnum, after)
        spaced = where_char(str.isspace, before) & where_char(str.isspace, after)
        opens = np.where(
            spaced, code_points[places] == ord(marks[0]), where_char(str.isalnum, after)
        )
        places, opens = places[~inside], opens[~inside]
        pair = opens[:-1] & ~opens[1:] & (np.diff(places) < _QUOTE_REACH)
        found += [places[:-1][pair], places[1:][pair]]
    return np.sort(np.concatenate(found))
