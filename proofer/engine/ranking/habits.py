"""What a book's likely changes show when they are taken together.

One `1 shall` may be a number. Six are a habit of the OCR engine, and that is evidence about each.
A `fran-çaise` in every third line is a habit too, but perhaps the transcriber's, so it is asked.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from proofer.engine import config
from proofer.engine.findings import Confusion
from proofer.engine.index.book import BookIndex
from proofer.engine.text.tokens import ORDINARY, SENTENCE_MARKS
from proofer.engine.text.typesetting import plain

_QUOTED_LINE = re.compile(r'\n(["“”„«»])')
_INNER_HYPHEN = re.compile(r"(?<=\w)-(?=\w)")
_WORDS_A_KEPT_HYPHEN = 400  # at most; print breaks about one word in fifty


class Change(NamedTuple):
    """A finding with its likeliest candidate. A gap has no tokens, and follows `first`."""

    start: int
    end: int
    first: int
    tokens: int
    text: str
    chance: float
    seen: bool  # by a reader of the page
    told: bool  # by a language model
    taught: bool


@dataclass(frozen=True)
class Habits:
    misread_beside: dict[str, set[int]]  # by lost mark: the words that it clings to
    sure: Counter[tuple[str, str]]  # by what is read and its cure
    inner_capitals: bool  # small letters are read as capitals
    quoted_lines: bool  # each line of a quotation opens with its mark
    kept_hyphens: bool  # lines were run together with their hyphens, and nobody has said to join

    @classmethod
    def of(cls, book: BookIndex, changes: list[Change], answers: Mapping[int, str]) -> "Habits":
        tokens, beside, sure = book.tokens, defaultdict(set), Counter[tuple[str, str]]()
        quotes = hyphens = 0
        for change in (change for change in changes if change.chance > 0.5):
            read = tokens.text[change.start : change.end]
            for mark in lost_marks(read, change.text):
                beside[mark].add(int(tokens.word[change.first]))
            sure[read, change.text] += change.chance > config.SURE_CHANCE
            quotes += unquotes_a_line(tokens.text, change)
            hyphens += closes_up(read, change.text)
        recased = sum(read[1:] != text[1:] == read[1:].lower() for read, text in +sure)
        trained = book.knowledge.model.tally.confusions[Confusion("-", "")] >= config.HABIT_PLACES
        settled = trained or any(closes_up(tokens.words[w], text) for w, text in answers.items())
        many_hyphens = max(config.HABIT_PLACES, len(tokens) / _WORDS_A_KEPT_HYPHEN)
        return cls(
            beside,
            sure,
            inner_capitals=recased >= config.HABIT_PLACES,
            quoted_lines=quotes >= config.HABIT_PLACES,
            kept_hyphens=hyphens >= many_hyphens and not settled,
        )


def closes_up(read: str, text: str) -> bool:
    """It only takes a hyphen out of the middle of a word."""
    return "-" in read and any(
        read[: hyphen.start()] + read[hyphen.end() :] == text
        for hyphen in _INNER_HYPHEN.finditer(read)
    )


def unquotes_a_line(text: str, change: Change) -> bool:
    opens = _QUOTED_LINE.search(text, max(change.start - 1, 0), change.end)
    return bool(opens and not change.tokens and opens[1] not in change.text)


@lru_cache(1 << 12)
def lost_marks(read: str, text: str) -> list[str]:
    """Those that go, each with any mark that takes its place: `.` is a speck, and `.,` a comma.

    An odd one that is read as a letter is mended, not lost.
    """
    if read.isalnum():
        return []
    lost = Counter(plain(read)) - Counter(plain(text))
    mended = sum(map(str.isalpha, text)) > sum(map(str.isalpha, read))
    marks = [char for char in lost if not (char.isalnum() or char.isspace())]
    instead = "".join(mark for mark in SENTENCE_MARKS if mark in text and mark not in read)
    return [mark + instead for mark in marks if mark in ORDINARY or mark in "/_" or not mended]
