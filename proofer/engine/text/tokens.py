"""A book as a row of tokens. They are only the lattice's joints: spans may join or divide them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import NamedTuple

import numpy as np

from proofer.engine.arrays import Array, moving_mean
from proofer.engine.strings import alphabetised, numbered, where_true
from proofer.engine.text.typesetting import (
    BREAK,
    HYPHENS,
    LETTER,
    MARKS,
    SPECIAL_CODE_POINTS,
    Typeface,
    plain,
)

WORD = re.compile(rf"{LETTER}+")
"""A run of letters, with their accents."""

LONGEST_WORD = 48
"""Anything longer is no word, and is left alone."""

_CHUNK = re.compile(
    rf"((?:[^{HYPHENS}\s—–―‒]+|(?<={LETTER})[{HYPHENS}]\s{{1,400}}(?=[^\W\d_])"
    rf"|(?<!-)-(?!-)|[{HYPHENS[1:]}])++)"
)
_CORE = re.compile(rf"[^\W_](?:.*(?:[^\W_]|[{MARKS}]))?", re.DOTALL)
GUILLEMETS = "«»"
SENTENCE_MARKS = ".,;:!?-"
_OPENING, _CLOSING = '"“„‚', '.,;:?"“”'
ORDINARY = frozenset(_OPENING + _CLOSING + "()[]'‘’!-*&§%$£€…‹›′″°№†‡¶")
_SIGNS = ORDINARY | frozenset(GUILLEMETS + "=+<>×÷±≤≥−•·/#_@©")  # mean something standing alone
_FEWEST_STRAYS = 3
_OPENS_A_QUOTE = re.compile(rf"(?<!\S)[{GUILLEMETS}]")


class Chunk(NamedTuple):
    """How one chunk of text divides into punctuation and word."""

    start: int
    end: int
    word: str  # in plain form
    mark: int  # the last punctuation after the word that a sentence would notice
    wide_start: int  # the word with those marks beside it that may be misread letters
    wide_end: int
    oddness: int  # how many of them no ordinary text would have
    broken: bool


def _quotation_marks(text: str) -> str:
    """The guillemets, unless most open nothing: Fraktur's small letters are often read as them."""
    if (every := sum(map(text.count, GUILLEMETS))) < _FEWEST_STRAYS:
        return GUILLEMETS
    unclosed = max(0, text.count("„") - sum(map(text.count, '"“”')))
    return GUILLEMETS if 4 * (len(_OPENS_A_QUOTE.findall(text)) + unclosed) > every else ""


def _chunk(chunk: str, quotes: str) -> Chunk:
    if chunk.isalpha():
        return Chunk(0, len(chunk), plain(chunk), 0, 0, len(chunk), 0, False)
    core = _CORE.search(chunk)
    start, end = core.span() if core else (0, len(chunk))
    edges = chunk[:start] + chunk[end:] if core else chunk
    return Chunk(
        start,
        end,
        plain(chunk[start:end]),
        next((ord(char) for char in reversed(chunk[end:]) if char in SENTENCE_MARKS), 0),
        min(start, len(chunk) - len(chunk.lstrip(_OPENING + quotes))),
        max(end, len(chunk.rstrip(_CLOSING + quotes))),
        sum(char not in ORDINARY and char not in quotes for char in edges)
        if core or not {*chunk} <= _SIGNS
        else 0,
        BREAK.search(chunk) is not None,
    )


def core(chunk: str) -> str:
    """The plain form of a chunk without its outer punctuation."""
    found = _CORE.search(chunk)
    return plain(found[0] if found else chunk)


def words_of(text: str) -> str:
    """The plain words of a short text, with single spaces between and no other punctuation."""
    return " ".join(core(chunk) for chunk in _CHUNK.findall(text) if _CORE.search(chunk))


@dataclass(frozen=True)
class Tokens:
    """One row a token. Offsets count in `text`, which is the documents with a line between."""

    text: str
    document_starts: Array
    words: list[str]  # the distinct plain forms
    word: Array  # each token's place in `words`
    start: Array
    end: Array
    chunk_start: Array  # with the punctuation on either side
    chunk_end: Array
    wide_start: Array
    wide_end: Array
    mark: Array  # a code point, or 0
    oddness: Array
    broken: Array

    @classmethod
    def of(cls, texts: Sequence[str]) -> "Tokens":
        text = "\n".join(texts).removesuffix("\n") + "\n"  # however the last file was saved
        parts = _CHUNK.split(text)
        bounds = np.cumsum(np.fromiter(map(len, parts), np.int64, len(parts)))
        chunk_start, chunk_end = bounds[:-1:2], bounds[1::2]
        chunks, chunk = numbered(parts[1::2])
        described = map(_chunk, chunks, repeat(_quotation_marks(text)))
        shapes = dict(zip(Chunk._fields, zip(*described, strict=True), strict=False))
        words, word = alphabetised(shapes.get("word", ()))

        def column(name: str) -> Array:
            return np.array(shapes.get(name, ()), np.int64)[chunk]

        return cls(
            text,
            np.cumsum([0] + [len(text) + 1 for text in texts]),
            words,
            word[chunk],
            chunk_start + column("start"),
            chunk_start + column("end"),
            chunk_start,
            chunk_end,
            chunk_start + column("wide_start"),
            chunk_start + column("wide_end"),
            column("mark"),
            column("oddness"),
            column("broken") > 0,
        )

    def __len__(self) -> int:
        return len(self.word)

    def document_at(self, offsets: Array) -> Array:
        return np.searchsorted(self.document_starts, offsets, "right") - 1

    @cached_property
    def document(self) -> Array:
        return self.document_at(self.start)

    @cached_property
    def code_points(self) -> Array:
        return np.frombuffer((self.text + "\0").encode("utf-32-le", "surrogatepass"), np.uint32)

    @cached_property
    def special_places(self) -> Array:
        """Where the text has characters that plain forms lack."""
        return np.flatnonzero(np.isin(self.code_points, SPECIAL_CODE_POINTS))

    @cached_property
    def lines_after(self) -> Array:
        """How many line breaks part each token from the next."""
        breaks = np.flatnonzero((self.code_points == 10) | (self.code_points == 12))
        following = np.append(self.chunk_start[1:], len(self.text))[: len(self)]
        return np.searchsorted(breaks, following) - np.searchsorted(breaks, self.chunk_end)

    @cached_property
    def counts(self) -> Array:
        return np.bincount(self.word, minlength=len(self.words))

    @cached_property
    def worded(self) -> Array:
        """The tokens that are no ordinary punctuation standing between spaces."""
        alphanumeric = where_true(_CORE.search, self.words)[self.word]
        return np.flatnonzero(alphanumeric | (self.oddness > 0))

    @cached_property
    def typeface(self) -> Typeface:
        return Typeface.of(self.text)

    @cached_property
    def opens_sentence(self) -> Array:
        """Where a capital needs no other reason."""
        stopped = preceding(self.marked(".!?:") | (self.lines_after > 1), True)
        quoted = np.isin(self.code_points[self.chunk_start], [*map(ord, _OPENING + GUILLEMETS)])
        opens: Array = (
            stopped | quoted | self.in_heading | (self.document != preceding(self.document))
        )
        return opens

    @cached_property
    def in_heading(self) -> Array:
        """Which tokens stand in a short line whose longer words all have capitals."""
        line = np.cumsum(preceding(self.lines_after > 0))
        long = where_true(lambda word: len(word) > 3 and word.isalpha(), self.words)[self.word]
        capital = where_true(lambda word: word[:1].isupper(), self.words)[self.word]
        small, titled = (np.bincount(line, long & case) for case in (~capital, capital))
        heading: Array = ((small == 0) & (titled >= 2) & (np.bincount(line) <= 10))[line]
        return heading

    @cached_property
    def verse(self) -> Array:
        """By token: the share of nearby lines that open with a capital inside a sentence."""
        words = self.worded
        openers = words[np.diff(np.cumsum(preceding(self.lines_after > 0))[words], prepend=-1) > 0]
        capital = where_true(lambda word: word[:1].isupper(), self.words)[self.word[openers]]
        inner = ~preceding(self.marked(".!?:"), True)[openers]
        shares = moving_mean(capital & inner, 4) / (moving_mean(inner, 4) + 0.1)
        verse: Array = np.append(0, shares)[np.searchsorted(openers, np.arange(len(self)), "right")]
        return verse

    def joined(self, first: int, size: int) -> str:
        """The plain forms of a run of tokens, with spaces between."""
        if size == 1:
            return self.words[int(self.word[first])]
        return " ".join(self.words[word] for word in self.word[first : first + size])

    def marked(self, marks: str) -> Array:
        """Which tokens are followed by one of `marks`."""
        return np.isin(self.mark, [ord(mark) for mark in marks])


def preceding(values: Array, first: float = 0) -> Array:
    """Each token's left neighbour's value."""
    return np.concatenate([np.array([first], values.dtype), values])[:-1]


def following(values: Array, last: float = 0) -> Array:
    """Each token's right neighbour's value."""
    return np.concatenate([values, np.array([last], values.dtype)])[1:]
