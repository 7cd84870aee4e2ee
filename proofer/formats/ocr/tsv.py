"""Tesseract's table of twelve columns. Nothing in it is quoted."""

import re
from itertools import count, groupby

from proofer.document import Box, Document, Edit
from proofer.formats import layout
from proofer.formats.decoding import BOM
from proofer.formats.layout import Cell, Row, Sheet, number, share
from proofer.formats.patching.patches import indent_start
from proofer.formats.patching.revision import Draft, Piece
from proofer.formats.patching.tree import malformed
from proofer.formats.patching.writer import WordWriter

_PAGE, _LINE, _WORD = "1", "4", "5"
_HEADER = [
    *("level", "page_num", "block_num", "par_num", "line_num", "word_num"),
    *("left", "top", "width", "height", "conf", "text"),
]
_PLACE = slice(6, 10)


def read(document: Document) -> Document:
    return layout.assemble(document, _sheets(document.text))


def write(document: Document, content: str, edits: list[Edit]) -> str:
    return TsvWriter(document, content, _sheets(content), edits).write()


def _sheets(content: str) -> list[Sheet]:
    records = []
    for line, found in enumerate(re.finditer(r"([^\r\n]*)(?:\r\n?|\n|\Z)", content), 1):
        fields = found[1].split("\t")
        if not found[1].strip() or found[1].removeprefix(BOM).lower().split() == _HEADER:
            continue
        if len(fields) not in (11, 12) or not all(field.isdecimal() for field in fields[:6]):
            raise malformed(line, "this is not a row of Tesseract's twelve columns")
        records.append((fields, found.span(1)))
    sheets = []
    for _, page in groupby(records, key=lambda record: record[0][1]):
        rows, size = [], None
        for key, group in groupby(page, key=lambda record: record[0][2:5]):
            own = list(group)
            first = own[0][0]
            if first[0] == _PAGE:
                size = layout.size_of(*first[8:10])
            cells = [_cell(content, *record) for record in own if record[0][0] == _WORD]
            box = layout.sized(first[_PLACE]) if first[0] == _LINE else None
            rows.append(Row(cells, box, tuple(key[:2]), first, (own[0][1][0], own[-1][1][1])))
        sheets.append(Sheet(rows, size))
    return sheets


def _cell(content: str, fields: list[str], span: tuple[int, int]) -> Cell:
    return Cell(
        "".join(fields[11:]),
        layout.sized(fields[_PLACE]),
        share(number(fields[10]), 100),
        node=fields,
        span=span,
        lead=_break_before(content, span[0]),
    )


def _break_before(content: str, start: int) -> int:
    """Where the line break before `start` begins. The tab before that ends the previous row."""
    offset = indent_start(content, start)
    return start - len(content[offset:start].lstrip(" \t"))


def _place(box: Box) -> list[str]:
    values = box.left, box.top, box.right - box.left, box.bottom - box.top
    return [str(round(value)) for value in values]


class TsvWriter(WordWriter):
    def __init__(
        self, document: Document, content: str, sheets: list[Sheet], edits: list[Edit]
    ) -> None:
        super().__init__(document, content, sheets, edits)
        self.taken = {tuple(row.node[1:5]) for sheet in sheets for row in sheet.rows}

    def word(self, piece: Piece) -> str:
        fields = list(piece.cell.node)
        if not piece.intact:
            fields[11] = piece.text
        if piece.reshaped and piece.box:
            fields[_PLACE] = _place(piece.box)
        return "\t".join(fields)

    def lead(self, start: int) -> int:
        return _break_before(self.content, start)

    def line(self, draft: Draft) -> str:
        """The line's rows, numbered afresh."""
        key = draft.row.node[1:5]
        if draft is not self.revision.drafts_of[draft.row][0]:
            key = next(k for n in count(1) if (*(k := [*key[:3], str(n)]),) not in self.taken)
            self.taken.add(tuple(key))
        numbers = count(1)
        renumber = draft.reshaped or len(draft.pieces) != len(draft.row.cells)

        def numbered(record: re.Match[str]) -> str:
            fields = record[0].split("\t")
            fields[1:5] = key
            if fields[0] == _WORD and renumber:
                fields[5] = str(next(numbers))
            elif fields[0] == _LINE and draft.reshaped and draft.box:
                fields[_PLACE] = _place(draft.box)
            return "\t".join(fields)

        return re.sub(r"[0-9][^\r\n]*", numbered, super().line(draft))
