"""What the OCR engines say besides their text: confidence, alternatives and a second reading."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from proofer.document import Document
from proofer.engine.arrays import Array
from proofer.engine.text.alignment import align
from proofer.engine.text.tokens import LONGEST_WORD, Tokens, core

_MOST_ALTERNATIVES = 4


class Match(NamedTuple):
    """Some tokens of a book, and those of another version of it that correspond to them."""

    first: int
    tokens: int
    other_first: int
    other_tokens: int


def matches(tokens: Tokens, other: Tokens) -> Iterator[Match]:
    """Align two versions of a book token by token, a document at a time."""
    bounds = [
        np.searchsorted(side.document, np.arange(len(side.document_starts))).tolist()
        for side in (tokens, other)
    ]
    words = [np.array(side.words, object)[side.word] for side in (tokens, other)]
    for document in range(len(tokens.document_starts) - 1):
        sides = [w[b[document] : b[document + 1]] for w, b in zip(words, bounds, strict=True)]
        # Plain forms hold no space, so a token is found again by counting spaces.
        texts = [" ".join(word or "\u00ad" for word in side) for side in sides]
        here, there = bounds[0][document], bounds[1][document]
        for start, end, other_start, other_end in align(*texts):
            size = texts[0].count(" ", start, end) + 1 if end > start else 0
            other_size = texts[1].count(" ", other_start, other_end) + (other_end > other_start)
            yield Match(here, size, there, other_size)
            here, there = here + size, there + other_size


@dataclass(frozen=True)
class Witnesses:
    second: dict[tuple[int, int], str]  # by (first token, tokens), where it differs
    agreed: Array  # by token: 1 if the second engine agrees, -1 if not, 0 if it has nothing there
    alternatives: dict[int, tuple[str, ...]]  # by token
    confidence: Array  # by token; NaN where there is none

    @classmethod
    def of(
        cls, tokens: Tokens, documents: Sequence[Document], second: Sequence[str | None]
    ) -> "Witnesses":
        return cls(*_second_reading(tokens, second), *_own_doubts(tokens, documents))


def _second_reading(
    tokens: Tokens, texts: Sequence[str | None]
) -> tuple[dict[tuple[int, int], str], Array]:
    readings, agreed = {}, np.zeros(len(tokens), np.int8)
    if any(texts):
        other = Tokens.of([text or "" for text in texts])
        for first, size, other_first, other_size in matches(tokens, other):
            if not size or not texts[tokens.document[first]]:
                continue
            reading = other.joined(other_first, other_size)
            if reading == tokens.joined(first, size):
                agreed[first : first + size] = 1
            elif len(reading) <= LONGEST_WORD:
                agreed[first : first + size] = -1 if reading else 0
                readings[first, size] = reading
    return readings, agreed


def _own_doubts(
    tokens: Tokens, documents: Sequence[Document]
) -> tuple[dict[int, tuple[str, ...]], Array]:
    alternatives, confidence = {}, np.full(len(tokens), np.nan, np.float32)
    for offset, document in zip(tokens.document_starts.tolist(), documents, strict=False):
        ends = np.array([offset + word.end for word in document.words], np.int64)
        places = np.searchsorted(tokens.chunk_start, ends, "left") - 1
        for token, word in zip(places.tolist(), document.words, strict=True):
            if token < 0 or tokens.chunk_end[token] <= offset + word.start:
                continue
            if word.confidence is not None:
                confidence[token] = np.fmin(confidence[token], word.confidence)
            if word.alternatives and not tokens.broken[token]:
                alternatives[token] = tuple(map(core, word.alternatives[:_MOST_ALTERNATIVES]))
    return alternatives, confidence
