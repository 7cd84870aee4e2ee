"""A small tagger that proposes each word's class, and learns from every label at once.

It is logistic regression over hashed features, trained online with AdaGrad.
"""

from collections.abc import Sequence
from typing import NamedTuple
from zlib import crc32

import numpy as np
import regex
from numpy.typing import NDArray

from proofer.tagging.entries import Token

BUCKETS = 2**17
RATE = 0.4
TRUST = 4.0  # log-odds for the class that the file or the vote gives, until labels say otherwise


class Proposal(NamedTuple):
    font: str
    probability: float


class Context(NamedTuple):
    """A word among the words of the book, and what is known of it."""

    tokens: Sequence[Token]  # their fonts are those that the file or the vote gives
    word: int
    classes_before: tuple[str | None, str | None]  # of the last two words, nearest last
    place: int  # how many words precede it in its paragraph
    quoted: bool


class Tagger:
    def __init__(self, classes: Sequence[str]) -> None:
        self.classes = list(classes)
        self.weights = np.zeros((BUCKETS, len(classes)), np.float32)
        self.squares = np.full_like(self.weights, 0.1)

    def propose(self, context: Context) -> Proposal:
        probabilities = self._probabilities(context, _features(context))
        best = int(probabilities.argmax())
        return Proposal(self.classes[best], float(probabilities[best]))

    def learn(self, context: Context, font: str) -> None:
        rows = _features(context)
        gradient = self._probabilities(context, rows)
        gradient[self.classes.index(font)] -= 1
        self.squares[rows] += gradient**2
        self.weights[rows] -= RATE * gradient / np.sqrt(self.squares[rows])

    def _probabilities(self, context: Context, rows: list[int]) -> NDArray[np.float32]:
        scores = self.weights[rows].sum(axis=0)
        if (given := context.tokens[context.word].font) in self.classes:
            scores[self.classes.index(given)] += TRUST
        odds: NDArray[np.float32] = np.exp(scores - scores.max())
        return odds / np.float32(odds.sum())


def _shape(word: str) -> str:
    """`(Äuf-):` gives `(Xx-):`."""
    for letters, symbol in _SHAPES:
        word = letters.sub(symbol, word)
    return word


_SHAPES = [
    (regex.compile(r"[\p{Ll}\p{Lo}\p{M}]+"), "x"),
    (regex.compile(r"\p{Lu}+"), "X"),
    (regex.compile(r"\d+"), "9"),
]
_EDGES = regex.compile(r"^\W+|[^\w.]+$")


def _features(context: Context) -> list[int]:
    tokens, index, (earlier, last), place, quoted = context
    token = tokens[index]
    before, after = (
        tokens[at].text if 0 <= at < len(tokens) else "" for at in (index - 1, index + 1)
    )
    word, shape = _EDGES.sub("", token.text), _shape(token.text)
    traits = [
        "",
        token.font,
        word,
        word.lower().rstrip("."),
        shape,
        word[-2:],
        word[-3:],
        (min(len(word), 6), word.endswith(".")),
        word.isascii(),
        before.lower(),
        after.lower(),
        before[-1:],
        (_shape(after), shape[-1]),
        (last, shape),
        (last, word),
        (last, before[-1:]),
        (last, word.isascii(), word.endswith(".")),
        (earlier, last),
        min(place, 3),
        (token.begins, before[-1:]),
        quoted,
    ]
    return [crc32(ascii(trait).encode(), kind) % BUCKETS for kind, trait in enumerate(traits)]
