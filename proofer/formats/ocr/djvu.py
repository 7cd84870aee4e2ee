"""DjVu XML, as in the Internet Archive's `_djvu.xml`, with an OBJECT for each page."""

from proofer.document import Box, Document, Edit
from proofer.formats import layout
from proofer.formats.layout import Cell, Row, Sheet
from proofer.formats.patching.patches import attribute_patches, escape, indent_start, patched
from proofer.formats.patching.revision import Piece
from proofer.formats.patching.tree import Element, lines_of, parse
from proofer.formats.patching.writer import WordWriter


def read(document: Document) -> Document:
    return layout.assemble(document, _sheets(document.text))


def write(document: Document, content: str, edits: list[Edit]) -> str:
    return DjvuWriter(document, content, _sheets(content), edits).write()


def _sheets(content: str) -> list[Sheet]:
    return [
        Sheet(
            [_row(content, line) for line in lines_of(content, page, "LINE")],
            layout.size_of(page.get("width"), page.get("height")),
            _leaf(page),
        )
        for page in parse(content, blanks=False).iter("OBJECT")
    ]


def _leaf(page: Element) -> str:
    """`book_0007.djvu`, which the page's scan is named like."""
    names = (each.get("value") for each in page.findall("PARAM") if each.get("name") == "PAGE")
    return next(names, page.get("usemap"))


def _row(content: str, line: Element) -> Row:
    cells = [
        Cell(
            word.text,
            _box(word),
            node=word,
            span=(word.start, word.end),
            lead=indent_start(content, word.start),
        )
        for word in line.findall("WORD")
    ]
    if not cells:  # a file made with less detail
        inside = line.inner_start, line.inner_end
        cells = [Cell(line.text, _box(line), node=line, span=inside, phrase=True)]
    return Row(cells, None, line.parent, line, (line.start, line.end))


def _box(element: Element) -> Box | None:
    """The order is left, bottom, right, top, and sometimes the baseline."""
    box = layout.corners(element.get("coords").split(",")[:4])
    return box and Box(box.left, min(box.top, box.bottom), box.right, max(box.top, box.bottom))


class DjvuWriter(WordWriter):
    def word(self, piece: Piece) -> str:
        if piece.host.node.name == "LINE":
            return escape(piece.text)
        word: Element = (piece.cell if piece.cell.node.name == "WORD" else piece.host).node
        patches = []
        if not piece.intact or word is not piece.cell.node:
            margin = word.text[len(word.text.rstrip()) :]
            patches = [Edit(word.inner_start, word.inner_end, escape(piece.text) + margin)]
        if piece.reshaped and piece.box:
            left, top, right, bottom = (str(round(edge)) for edge in piece.box)
            coords = ",".join([left, bottom, right, top, *word.get("coords").split(",")[4:]])
            patches += attribute_patches(self.content, word, {"coords": coords})
        return patched(self.content, word.start, word.end, patches)
