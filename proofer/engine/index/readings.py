"""Other readings of a book, laid beside its tokens; and what its own OCR engine doubted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from proofer.document import Document
from proofer.engine.arrays import Array, expand
from proofer.engine.findings import Reading
from proofer.engine.text.alignment import align
from proofer.engine.text.hiding import hide
from proofer.engine.text.tokens import LONGEST_WORD, Tokens, core, following, preceding
from proofer.engine.text.typesetting import plain

MOST_READERS = 15  # each has a bit of a candidate's `read_by`
_MOST_ALTERNATIVES = 4
_LONGEST_OMISSION = 4  # a reader that lacks more tokens in a row did not read them


class Matches(NamedTuple):
    """Runs of a book's tokens, and those of another version that correspond to them."""

    first: Array
    tokens: Array
    other_first: Array
    other_tokens: Array


def matches(tokens: Tokens, chosen: Array, other: Tokens, other_chosen: Array) -> Matches:
    """Align the chosen tokens of two versions, a document at a time."""
    sides = []
    for side, rows in (tokens, chosen), (other, other_chosen):
        bounds = np.searchsorted(side.document[rows], np.arange(1, len(side.document_starts) - 1))
        words = np.array([word or "\u00ad" for word in side.words], object)[side.word[rows]]
        sides.append(map(" ".join, np.split(words, bounds)))
    # Plain forms hold no space, so a token is found again by counting spaces.
    counts = [
        (text.count(" ", a, b) + (b > a), other_text.count(" ", c, d) + (d > c))
        for text, other_text in zip(*sides, strict=True)
        for a, b, c, d in align(text, other_text)
    ]
    columns = []
    for rows, sizes in zip((chosen, other_chosen), np.reshape(counts, (-1, 2)).T, strict=True):
        ends, rows = np.cumsum(sizes, dtype=np.int64), np.append(rows, 0)
        first = rows[ends - sizes.astype(np.int64)]
        columns += [first, (rows[ends - 1] + 1 - first) * (sizes > 0)]
    return Matches(*columns)


@dataclass(frozen=True)
class Reader:
    name: str
    kind: str
    verdict: Array  # by token: 1 if it reads the same word, -1 if not, 0 if it read nothing there
    confidence: Array  # by token: its own, in what it reads there; NaN where it has none
    words: dict[tuple[int, int], str]  # by (first token, tokens), where it differs
    gap_read: Array  # by token: it has the words on both sides of the gap before it
    gap_confidence: Array
    gaps: dict[int, str]  # what it has in such a gap, where it differs; perhaps whole words
    unseen: list[tuple[int, int]]  # spans that it looked for on the page and did not find

    @classmethod
    def of(cls, tokens: Tokens, readings: Sequence[Reading]) -> "Reader":
        """`readings` has one for each document, with no text where it is unread."""
        other = Tokens.of([reading.text for reading in readings])
        sureness = np.full(len(other.text) + 2, np.nan, np.float32)
        for offset, reading in zip(other.document_starts, readings, strict=False):
            if len(levels := np.frombuffer(reading.confidence, np.uint8)) == len(reading.text):
                sureness[offset : offset + len(levels)] = levels / 255

        def least_sure(starts: Array, ends: Array) -> Array:
            least: Array = np.fmin.reduceat(sureness, np.append(np.c_[starts, ends], 0))[:-1:2]
            return least

        found = matches(tokens, tokens.worded, other, other.worded)
        first, size, other_first, other_size = (part[found.tokens > 0] for part in found)
        paired = other_size > 0
        start = np.append(other.start, 0)[other_first]
        end = np.append(other.end, 0)[other_first + other_size - 1]
        run = np.cumsum(paired)
        has_text = np.array([bool(reading.text.strip()) for reading in readings], np.bool_)
        read = paired | (np.bincount(run, ~paired)[run] <= _LONGEST_OMISSION)
        read &= has_text[tokens.document[first]]

        words, verdict = {}, np.zeros(len(first), np.int8)
        own = np.array(tokens.words, object)[tokens.word[first]]
        theirs = np.array([*other.words, ""], object)[np.append(other.word, -1)[other_first]]
        same = (size == 1) & (other_size == 1) & (own == theirs)
        # Beside what went unread, a reader has only half of a broken word, or a false whole.
        halved = tokens.broken[first] | np.append(other.broken, False)[other_first]
        read &= same | ~halved | (preceding(read, True) & following(read, True))
        for row in np.flatnonzero(read & ~same).tolist():
            text = " ".join(plain(other.text[start[row] : end[row]]).split()) if paired[row] else ""
            if size[row] == 1 and tokens.broken[first[row]] and text.replace(" ", "") == own[row]:
                same[row] = True  # it only lacks the hyphen
            elif len(text) <= 2 * LONGEST_WORD:
                words[int(first[row]), int(size[row])], verdict[row] = text, -1
        verdict[same] = 1
        # The same word, but without the odd marks that cling to it here.
        wiped = same & (tokens.oddness[first] > 0) & (np.append(other.oddness, 0)[other_first] == 0)
        words |= {(int(first[row]), 1): own[row] for row in np.flatnonzero(wiped)}

        by_token = np.zeros(len(tokens), np.int8)
        confidence, gap_confidence = np.full((2, len(tokens)), np.nan, np.float32)
        token, owner = expand(first, size)
        by_token[token] = verdict[owner]
        confidence[token] = np.where(paired, least_sure(start, end), np.nan)[owner]

        after = np.flatnonzero(paired[1:] & paired[:-1]) + 1
        gap_read = np.bincount(first[after], minlength=len(tokens)) > 0
        gap_confidence[first[after]] = least_sure(end[after - 1], start[after])
        own_starts = tokens.end[(first + size - 1)[after - 1]]
        bounds = first[after], own_starts, tokens.start[first[after]], end[after - 1], start[after]
        gaps = {
            later: other.text[c:d]
            for later, a, b, c, d in zip(*(column.tolist() for column in bounds), strict=True)
            if tokens.text[a:b] != other.text[c:d]
        }
        unseen = [
            (int(offset + low), int(offset + high))
            for offset, reading in zip(tokens.document_starts, readings, strict=False)
            for low, high in reading.unseen
        ]
        name, kind = readings[0][:2] if readings else ("", "ocr")
        return cls(name, kind, by_token, confidence, words, gap_read, gap_confidence, gaps, unseen)


def readers_of(
    tokens: Tokens, readings: Sequence[Sequence[Reading]], is_word: Callable[[str], bool]
) -> list[Reader]:
    """`readings` is by document. Those of one name are one reader."""
    kinds = {reading.reader: reading.kind for each in readings for reading in each if reading.text}
    documents = [*readings, *[()] * (len(tokens.document_starts) - 1 - len(readings))]
    readers = []
    for name, kind in list(kinds.items())[:MOST_READERS]:
        unread = Reading(name, kind, "")
        own = [next((r for r in each if r.reader == name), unread) for each in documents]
        # Its running heads are hidden as the book's are, so that the same words are whole.
        texts = hide([Document(Path(), reading.text) for reading in own], is_word).texts
        readers.append(
            Reader.of(tokens, [r._replace(text=t) for r, t in zip(own, texts, strict=True)])
        )
    return readers


def own_doubts(
    tokens: Tokens, documents: Sequence[Document]
) -> tuple[dict[int, tuple[str, ...]], Array]:
    """By token: the OCR engine's alternatives, and its confidence or else NaN."""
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
