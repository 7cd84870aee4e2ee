"""Turning a recogniser's output into text, and weighing that against what the OCR read.

Every few pixels the network gives a probability for each character and for none (connectionist
temporal classification). That also says how well any other text fits the print. Where it reads
`came,` and the OCR has `came.`, its probability for the comma says little: the rest may have gone
to a semicolon, or to the stop. What counts is how much worse the line fits with the stop.
"""

import math
import re
from collections.abc import Iterator, Sequence

import numpy as np
from rapidfuzz.distance import Levenshtein

from proofer.scans.strips import Numbers, Transcript

_TOKEN = re.compile(r"\w+|\S")
_ALIKE = {"‘": "'", "’": "'", "“": '"', "”": '"', "–": "—"}  # the network picks these at random
_FOLD = str.maketrans(_ALIKE)
_UNJUDGED = "ſ"  # listed, but read as f
# In nats. A reading that fits better by less than this is mostly wrong, and by more, mostly right.
_TELLING = 4.0


def decode(chances: Numbers, alphabet: Sequence[str], rival: str = "") -> Transcript:
    """The likeliest text, less confident wherever `rival` differs and fits nearly as well.

    `chances` has a row for each step along the line, and a column for each of `alphabet`, which
    begins with the empty string.
    """
    best = chances.argmax(axis=1)
    starts = np.flatnonzero(np.diff(best, prepend=-1))  # a run of one character is that character
    peaks = np.maximum.reduceat(chances.max(axis=1), starts)
    read = Transcript.of((alphabet[n], p) for n, p in zip(best[starts], peaks, strict=True) if n)
    text = read.text.translate(_FOLD)
    if not (text and rival) or not (variants := list(_variants(text, rival.translate(_FOLD)))):
        return read
    costs = _Costs(chances, alphabet)
    own, confidence = costs.of(text), np.array(list(read.confidence), float)
    for start, end, variant in variants:
        place = slice(start, end) if end > start else slice(max(0, start - 1), end + 1)
        confidence[place] *= 1 - math.exp(min(0, own - costs.of(variant)) / _TELLING)
    return Transcript(read.text, confidence.round().astype(np.uint8).tobytes())


def _variants(text: str, rival: str) -> Iterator[tuple[int, int, str]]:
    """Each span of `text` that `rival` has otherwise, and the whole text with that one change."""
    ours, theirs = (list(_TOKEN.finditer(side)) for side in (text, rival))
    steps = Levenshtein.opcodes([token[0] for token in ours], [token[0] for token in theirs])
    for kind, first, last, low, high in steps.as_list():
        if kind != "equal":
            other = rival[theirs[low].start() : theirs[high - 1].end()] if high > low else ""
            if last > first:
                start, end = ours[first].start(), ours[last - 1].end()
            else:
                start = end = ours[first - 1].end() if first else 0
                other = f" {other} " if other[0].isalnum() else other
            yield start, end, " ".join(f"{text[:start]}{other}{text[end:]}".split())


class _Costs:
    def __init__(self, chances: Numbers, alphabet: Sequence[str]) -> None:
        self._columns = {
            char: n for n, char in enumerate(alphabet) if not char or char not in _UNJUDGED
        }
        # The last column is for a character that the network lacks, and fits whatever it saw.
        chances = np.column_stack([chances, chances[:, 1:].max(axis=1)])
        for char, usual in _ALIKE.items():
            chances[:, self._columns[usual]] += chances[:, self._columns[char]]
        self._costs = -np.log(chances + 1e-30)

    def of(self, text: str) -> float:
        """Of the likeliest way to spell `text` along the line, by Viterbi's algorithm."""
        states = np.zeros(2 * len(text) + 1, int)  # none before, between and after the characters
        states[1::2] = [self._columns.get(char, -1) for char in text]
        leap = np.where(states[2:] == states[:-2], np.inf, 0)  # only between different characters
        paths = np.full(len(states), np.inf)
        paths[0] = 0
        for step in self._costs[:, states]:
            before = paths.copy()
            np.minimum(paths[1:], before[:-1], out=paths[1:])
            np.minimum(paths[2:], before[:-2] + leap, out=paths[2:])
            paths += step
        return float(paths[-2:].min())
