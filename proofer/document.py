"""The untouched text of one file, and edits to it. Everything else speaks in these terms."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple


class Edit(NamedTuple):
    """Replaces `start:end` of a document's original text. The span or the text may be empty."""

    start: int
    end: int
    text: str


class Box(NamedTuple):
    """A rectangle in the units of its page's `size`, measured from the top left corner."""

    left: float
    top: float
    right: float
    bottom: float


class Word(NamedTuple):
    """What the OCR engine recorded about one word."""

    start: int
    end: int
    box: Box | None = None
    confidence: float | None = None  # from 0 to 1; high is good
    alternatives: tuple[str, ...] = ()  # rival readings of the whole word, best first
    font: str | None = None  # regular, bold, italic, small-caps, spaced, or the font's own name


class Line(NamedTuple):
    """One printed line, without its line break."""

    start: int
    end: int
    box: Box | None = None


class Page(NamedTuple):
    start: int
    end: int
    size: tuple[float, float] | None = None
    image: str | None = None  # as the file names it, which may be a path on another machine


@dataclass(frozen=True, eq=False)
class Document:
    """One file's text, with what its format knows about each stretch of it.

    Whatever the file uses, lines in `text` end in a line feed, and there is no byte order mark.
    A blank line parts paragraphs. `lines` and `words` are empty where the format adds nothing
    to the text. `markup` lists, in order and apart, the spans of `text` that are not prose, such
    as tags, formulas and time codes. The engine never sees them, and no automatic edit touches one.
    """

    path: Path
    text: str = field(repr=False)
    format: str = "text"
    source: bytes = field(default=b"", repr=False)
    encoding: str = "utf-8"
    pages: tuple[Page, ...] = field(default=(), repr=False)
    lines: tuple[Line, ...] = field(default=(), repr=False)
    words: tuple[Word, ...] = field(default=(), repr=False)
    markup: tuple[tuple[int, int], ...] = field(default=(), repr=False)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """`text` with `edits` made. They address the original text and must not overlap."""
    parts: list[str] = []
    done = 0
    for edit in sorted(edits):
        if not done <= edit.start <= edit.end <= len(text):
            raise ValueError(f"{edit} overlaps another edit or lies outside the text")
        parts += [text[done : edit.start], edit.text]
        done = edit.end
    return "".join([*parts, text[done:]])
