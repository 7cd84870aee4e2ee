"""What every format with coordinates is read into: sheets of rows of cells."""

import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from operator import itemgetter
from typing import Any, NamedTuple, Protocol

from proofer.document import Box, Document, Line, Page, Word

MAX_ALTERNATIVES = 5
SCORE = itemgetter(0)
_LARGEST = 1e9  # of any number in a file
WORD = re.compile(r"[^ \t\r\n\f]+")


@dataclass(eq=False, slots=True)
class Cell:
    """The smallest element with text of its own: usually a word, sometimes a whole line."""

    text: str
    box: Box | None = None
    confidence: float | None = None
    alternatives: tuple[str, ...] = ()
    font: str | None = None
    node: Any = None  # the format's own handle on it
    span: tuple[int, int] | None = None  # its range in the file's content
    lead: int = 0  # where in the content the separator before it begins
    phrase: bool = False  # holds spaces, and is not divided at new ones
    glued: bool = False  # follows the cell before it with no space, as a comma may
    start: int = 0  # its offset in the document's text

    def __post_init__(self) -> None:
        if " " in self.text or not self.text.isprintable():
            words = WORD.findall(self.text)
            self.text = " ".join(words)
            self.phrase = self.phrase or len(words) > 1


class Spaced(Protocol):
    text: str
    glued: bool


def joined(words: Iterable[Spaced]) -> str:
    return "".join([w.text if w.glued else f" {w.text}" for w in words]).removeprefix(" ")


@dataclass(eq=False, slots=True)
class Row:
    """A printed line. Cells with no text are left out."""

    cells: list[Cell]
    box: Box | None = None
    paragraph: Hashable = None
    node: Any = None
    span: tuple[int, int] | None = None
    text: str = field(init=False)

    def __post_init__(self) -> None:
        self.cells = [cell for cell in self.cells if cell.text]
        self.text = joined(self.cells)


class Sheet(NamedTuple):
    rows: list[Row]
    size: tuple[float, float] | None = None
    image: str | None = None


class Rival(NamedTuple):
    """Another reading of `start:end` of a word."""

    start: int
    end: int
    text: str
    score: float


def assemble(document: Document, sheets: Sequence[Sheet]) -> Document:
    """The document that `sheets` make. Each cell learns its offset in the text."""
    parts: list[str] = []
    words: list[Word] = []
    pages, lines = [], []
    offset = 0
    for sheet in sheets or [Sheet([])]:
        page_start, paragraph = offset, object()
        for row in sheet.rows:
            if not row.cells:
                continue
            if offset and row.paragraph != paragraph:
                parts.append("\n")
                offset += 1
            paragraph = row.paragraph
            box = row.box or unite(cell.box for cell in row.cells)
            lines.append(Line(offset, offset + len(row.text), box))
            parts += [row.text, "\n"]
            for cell in row.cells:
                offset -= cell.glued and cell is not row.cells[0]
                cell.start = offset
                words += _words(cell)
                offset += len(cell.text) + 1
        pages.append(Page(page_start, offset, sheet.size, sheet.image or None))
    # The blank line before a page belongs to the page before it.
    text = "".join(parts)
    starts = [page.start + (text[page.start : page.start + 1] == "\n") for page in pages]
    pages = [
        page._replace(start=start, end=end)
        for page, start, end in zip(pages, starts, [*starts[1:], offset], strict=True)
    ]
    return replace(document, text=text, pages=tuple(pages), lines=tuple(lines), words=tuple(words))


def _words(cell: Cell) -> Iterator[Word]:
    if " " not in cell.text:
        end = cell.start + len(cell.text)
        if cell.box or cell.font or cell.alternatives or cell.confidence is not None:
            yield Word(cell.start, end, cell.box, cell.confidence, cell.alternatives, cell.font)
    elif cell.font:
        for word in WORD.finditer(cell.text):
            yield Word(cell.start + word.start(), cell.start + word.end(), font=cell.font)


def font_name(
    bold: bool = False,
    italic: bool = False,
    small_caps: bool = False,
    spaced: bool = False,
    name: str | None = None,
) -> str:
    """A word's one class: the most telling of its styles, or else its typeface."""
    if spaced or bold:
        return "spaced" if spaced else "bold"
    return "small-caps" if small_caps else "italic" if italic else name or "regular"


def alternatives(text: str, rivals: Iterable[Rival]) -> tuple[str, ...]:
    """Whole-word readings that differ from `text` in one place each, the likeliest first."""
    return likeliest(text, [(r.score, text[: r.start] + r.text + text[r.end :]) for r in rivals])


def likeliest(text: str, readings: list[tuple[float, str]]) -> tuple[str, ...]:
    """The best of these scored readings that are not `text` itself."""
    ranked = dict.fromkeys([each[1].strip() for each in sorted(readings, key=SCORE, reverse=True)])
    return tuple([reading for reading in ranked if reading and reading != text][:MAX_ALTERNATIVES])


def in_paragraphs(rows: list[Row]) -> list[Row]:
    """For formats that list only lines: one that is not just below the last begins a paragraph."""
    paragraph, above = 0, None
    for row in rows:
        if above and (box := row.box):
            paragraph += not 0 < box.bottom - above.bottom < 2 * (box.bottom - box.top)
        row.paragraph, above = paragraph, row.box
    return rows


def may_have_pages(image: str) -> bool:
    return image.lower().endswith((".tif", ".tiff", ".pdf"))


def number(text: str | None) -> float | None:
    """Coordinates and confidences are hints, so one that is no number is merely absent."""
    try:
        value = float(text or "")
    except ValueError:
        return None
    return value if abs(value) < _LARGEST else None


def share(value: float | None, of: float = 1) -> float | None:
    return value / of if value is not None and 0 <= value <= of else None


def corners(values: Iterable[str | None]) -> Box | None:
    try:
        left, top, right, bottom = map(float, values)  # type: ignore[arg-type]
    except (TypeError, ValueError):
        return None
    finite = abs(left) + abs(top) + abs(right) + abs(bottom) < _LARGEST
    return Box(left, top, right, bottom) if finite else None


def sized(values: Iterable[str | None]) -> Box | None:
    """The box with this left, top, width and height."""
    box = corners(values)
    return box and Box(box.left, box.top, box.left + box.right, box.top + box.bottom)


def scaled(box: Box | None, factor: float) -> Box | None:
    return box and Box(*(round(edge * factor, 2) for edge in box))


def size_of(width: str | None, height: str | None) -> tuple[float, float] | None:
    box = corners(["0", "0", width, height])
    return (box.right, box.bottom) if box and min(box.right, box.bottom) > 0 else None


def unite(boxes: Iterable[Box | None]) -> Box | None:
    known = [box for box in boxes if box]
    if not known:
        return None
    left, top, right, bottom = zip(*known, strict=True)
    return Box(min(left), min(top), max(right), max(bottom))


def divide(box: Box, text: str, start: int, end: int) -> Box:
    """The part of `box` where `text[start:end]` stands, if all letters were equally wide."""
    if runs_right_to_left(text):
        start, end = len(text) - end, len(text) - start

    def edge(index: int) -> float:
        if index == len(text):
            return box.right
        return box.left + round((box.right - box.left) * index / len(text))

    return Box(edge(start), box.top, edge(end), box.bottom)


def runs_right_to_left(text: str) -> bool:
    directions = (unicodedata.bidirectional(char) for char in text if char.isalpha())
    return next(directions, "L") in ("R", "AL")
