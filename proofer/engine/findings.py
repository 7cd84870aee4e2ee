"""What the engine says about a text, and what a person tells it in return."""

from collections.abc import Mapping, Sequence
from enum import IntEnum
from itertools import zip_longest
from typing import Literal, NamedTuple

SCORES = ("similarity", "frequency", "confusion", "context", "second")
"""The scores that every candidate reports, each from 0 to 1."""


class Confusion(NamedTuple):
    """The OCR engine `read` these characters where those others were `printed`."""

    read: str
    printed: str

    def __str__(self) -> str:
        return " → ".join(side.replace(" ", "␣") or "∅" for side in self)


class Origin(IntEnum):
    """Which sources proposed a candidate, as bits."""

    READ = 1  # it is the text as it stands
    DICTIONARY = 2
    UNLISTED = 4
    CASE = 8
    SPECK = 16
    NUMBER = 32
    MARK = 64
    READER = 128
    MEMORY = 256
    ANSWER = 512
    ALTERNATIVE = 1024
    SPLIT = 2048
    HYPHEN = 4096
    UNSEEN = 8192


class Candidate(NamedTuple):
    """A replacement for the whole span of a finding."""

    text: str
    probability: float
    reason: str
    confusions: tuple[Confusion, ...]
    scores: Mapping[str, float]


class Finding(NamedTuple):
    """A span that may be wrong. What `keep` and the candidates leave of 1 is "none of these"."""

    document: int  # its position among the documents analysed
    start: int
    end: int
    text: str
    candidates: tuple[Candidate, ...]  # best first; may be empty
    keep: float  # the probability that the text is right as it stands
    real_word: bool  # the text is a known word, so each occurrence is a question of its own


class Lesson(NamedTuple):
    """A person's answer for one span. An answer equal to `text` keeps it."""

    document: int
    start: int
    end: int
    text: str
    answer: str
    shown: Finding | None = None  # what the engine predicted before the answer was known
    random_check: bool = False  # an automatic edit drawn at random, so an unbiased sample


class Reading(NamedTuple):
    """Another reader's text for one document. It is evidence, and never writes to the text."""

    reader: str  # as a candidate's reason names it; trust is learned for each name
    kind: Literal["ocr", "scan", "llm"]
    text: str
    confidence: bytes = b""  # from 0 to 255 for each character of `text`, if the reader says
    unseen: tuple[tuple[int, int], ...] = ()  # spans of the document that are not on its page


def with_second(
    second: Sequence[str | None], readings: Sequence[Sequence[Reading]] = ()
) -> list[list[Reading]]:
    """The readings of each document, with a second OCR engine's text as the first of them."""
    return [
        ([Reading("the second engine", "ocr", text)] if text else []) + list(others or ())
        for text, others in zip_longest(second, readings)
    ]


class Pair(NamedTuple):
    """A text to learn from: the OCR, its ground truth and perhaps a second engine's reading."""

    ocr: str
    truth: str
    second: str | None = None
