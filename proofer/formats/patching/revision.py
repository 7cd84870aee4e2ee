"""Turns edits of a document's text into the lines and words that its file must now have.

Every character of the edited text is traced to its origin in the old one. So each new word knows
the cells that it came from, and a split, a merge or a joined line is no special case.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from rapidfuzz.distance import Levenshtein

from proofer.document import Box, Edit, apply_edits
from proofer.formats.layout import WORD, Cell, Row, divide, joined, unite


@dataclass(eq=False, slots=True)
class Piece:
    """A word of the edited text, or all the words that one phrase cell now holds."""

    text: str
    origins: list[int]  # each character's old offset; for an inserted one, ~ its neighbour's
    sources: list[Cell]  # the cells that it has characters of; none if it is a new word
    cell: Cell  # the one whose markup it is modelled on
    host: Cell  # the one in its line whose place it takes
    box: Box | None
    glued: bool = False  # as its cell is, to the piece before it

    @property
    def intact(self) -> bool:
        return self.sources == [self.cell] and self.text == self.cell.text

    @property
    def reshaped(self) -> bool:
        """Whether it covers other print than its cell did."""
        return self.sources != [self.cell] or self.box != self.cell.box


@dataclass(eq=False, slots=True)
class Draft:
    """A line of the edited text. A row has several if it was split, and none if it is gone."""

    row: Row
    pieces: list[Piece]
    sources: list[Row]
    divided: bool = False

    @property
    def text(self) -> str:
        return joined(self.pieces)

    @property
    def reshaped(self) -> bool:
        return self.divided or self.sources != [self.row]

    @property
    def box(self) -> Box | None:
        if self.divided:
            return unite(piece.box for piece in self.pieces) or self.row.box
        return unite(row.box for row in self.sources)


def old_offset(origin: int) -> int:
    return max(origin, ~origin)


def trace(text: str, edits: Sequence[Edit]) -> list[int]:
    """The origin of each character of the edited text, as in `Piece.origins`."""
    origins: list[int] = []
    done = 0
    for edit in edits:
        origins += range(done, edit.start)
        done = edit.end
        old_lines, new_lines = text[edit.start : edit.end].split("\n"), edit.text.split("\n")
        if len(old_lines) != len(new_lines):
            old_lines, new_lines = [text[edit.start : edit.end]], [edit.text]
        at = edit.start
        for old, new in zip(old_lines, new_lines, strict=True):
            for kind, start, end, new_start, new_end in Levenshtein.opcodes(old, new).as_list():
                if kind == "insert":
                    place = at + start
                    follows = place == len(text) or (place and not text[place - 1].isspace())
                    origins += [~(place - bool(follows))] * (new_end - new_start)
                elif kind != "delete":
                    origins += range(at + start, at + end)
            at += len(old) + 1
            origins.append(at - 1)
        origins.pop()
    return origins + list(range(done, len(text)))


class Revision:
    """The rows of a document, and the drafts that take their place."""

    def __init__(self, rows: Sequence[Row], text: str, edits: Sequence[Edit]) -> None:
        self.rows = [row for row in rows if row.cells]
        self.row_of = {cell: row for row in self.rows for cell in row.cells}
        self._cells = list(self.row_of)
        self._starts = [cell.start for cell in self._cells]
        self.drafts: list[Draft] = []
        self.drafts_of: dict[Row, list[Draft]] = {row: [] for row in self.rows}
        origins = trace(text, edits)
        start = 0
        for line in apply_edits(text, edits).split("\n"):
            words = WORD.finditer(line)
            pieces = [
                self._piece(w[0], origins[start + w.start() : start + w.end()]) for w in words
            ]
            start += len(line) + 1
            if pieces:
                self._add(pieces)
        self._share_boxes()
        for draft in self.drafts:
            draft.divided = len(self.drafts_of[draft.row]) > 1
            _place_new_words(draft.pieces)
            draft.pieces = list(_gather_phrases(draft.pieces))

    def changed(self, row: Row) -> bool:
        drafts = self.drafts_of[row]
        return len(drafts) != 1 or drafts[0].text != row.text or drafts[0].reshaped

    def cell_near(self, offset: int) -> Cell:
        return self._cells[max(0, bisect_right(self._starts, offset) - 1)]

    def _piece(self, text: str, origins: list[int]) -> Piece:
        cell = self.cell_near(old_offset(origins[0]))
        own = range(cell.start, cell.start + len(cell.text))
        if len(origins) == len(own) and origins == list(own):
            return Piece(text, origins, [cell], cell, cell, cell.box)
        near = ((self.cell_near(origin), origin) for origin in origins if origin >= 0)
        sources = list(dict.fromkeys(c for c, origin in near if origin < c.start + len(c.text)))
        cell = sources[0] if sources else cell
        return Piece(text, origins, sources, cell, cell, None)

    def _parts(self, piece: Piece, row: Row) -> Iterator[Piece]:
        """A word that the row spells in several cells stays in them."""
        cuts = [0]
        for before, cell in pairwise(piece.sources):
            if cell.glued and before.start + len(before.text) == cell.start and cell in row.cells:
                cuts.append(next(n for n, o in enumerate(piece.origins) if o >= cell.start))
        for start, end in pairwise([*cuts, len(piece.text)]):
            part = self._piece(piece.text[start:end], piece.origins[start:end])
            part.glued = start > 0
            yield part

    def _add(self, pieces: list[Piece]) -> None:
        cells = [cell for piece in pieces for cell in piece.sources] or [pieces[0].cell]
        sources = list(dict.fromkeys(self.row_of[cell] for cell in cells))
        row = next((row for row in sources if not self.drafts_of[row]), sources[0])
        if self.drafts and row.cells[0].start < self.drafts[-1].row.cells[0].start:
            row = self.drafts[-1].row
        if any(cell.glued for cell in row.cells):
            pieces = [part for piece in pieces for part in self._parts(piece, row)]
        host = row.cells[0]
        for piece in pieces:
            own = (cell for cell in piece.sources or [piece.cell] if self.row_of[cell] is row)
            piece.host = host = max(host, next(own, host), key=lambda cell: cell.start)
        self.drafts.append(Draft(row, pieces, sources))
        self.drafts_of[row].append(self.drafts[-1])

    def _share_boxes(self) -> None:
        """Divide each cell's box among its heirs, and unite what a merged word inherits."""
        heirs: dict[Cell, list[Piece]] = {}
        for draft in self.drafts:
            for piece in draft.pieces:
                if piece.box is None:
                    for cell in piece.sources:
                        heirs.setdefault(cell, []).append(piece)
        for cell, pieces in heirs.items():
            own = range(cell.start, cell.start + len(cell.text))
            parts = [
                "".join(c for c, o in zip(p.text, p.origins, strict=True) if old_offset(o) in own)
                for p in pieces
            ]
            whole, start = " ".join(parts), 0
            for piece, part in zip(pieces, parts, strict=True):
                # A word joined across a line break keeps the box of its first half.
                if cell.box and self.row_of[cell] is self.row_of[piece.cell]:
                    box = divide(cell.box, whole, start, start + len(part))
                    piece.box = unite([piece.box, box])
                start += len(part) + 1


def _place_new_words(pieces: list[Piece]) -> None:
    """A word that the OCR missed gets the gap between its neighbours, or else their edge."""
    for n, piece in enumerate(pieces):
        if piece.sources or not piece.cell.box:
            continue
        before = next((p.box for p in reversed(pieces[:n]) if p.sources and p.box), None)
        after = next((p.box for p in pieces[n:] if p.sources and p.box), None)
        box = before or after or piece.cell.box
        left = before.right if before else max(0, box.left - 1)
        right = max(after.left if after else 0, left + 1)
        piece.box = Box(left, box.top, right, box.bottom)


def _gather_phrases(pieces: list[Piece]) -> Iterator[Piece]:
    for host, group in groupby(pieces, key=lambda piece: piece.host):
        guests = list(group)
        if not host.phrase:
            yield from guests
            continue
        origins = [o for guest in guests for o in (*guest.origins, ~host.start)][:-1]
        sources = list(dict.fromkeys(cell for guest in guests for cell in guest.sources))
        box = unite(guest.box for guest in guests if guest.sources) or host.box
        yield Piece(joined(guests), origins, sources, host, host, box, guests[0].glued)
