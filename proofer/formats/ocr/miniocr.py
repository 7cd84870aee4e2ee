"""MiniOCR, the small format of Solr's OCR highlighting: pages, blocks, lines and words."""

from proofer.document import Document, Edit
from proofer.formats import layout
from proofer.formats.layout import Cell, Row, Sheet
from proofer.formats.patching.patches import attribute_patches, escape, indent_start, patched
from proofer.formats.patching.revision import Piece
from proofer.formats.patching.tree import Element, lines_of, parse
from proofer.formats.patching.writer import WordWriter

_OR = "⇿"  # parts a word from its rival readings
_SCALE = 10_000  # boxes may be shares of the page, which are too small to divide in whole numbers


def read(document: Document) -> Document:
    return layout.assemble(document, _sheets(document.text))


def write(document: Document, content: str, edits: list[Edit]) -> str:
    return MiniocrWriter(document, content, _sheets(content), edits).write()


def _sheets(content: str) -> list[Sheet]:
    root = parse(content)
    sheets = []
    for page in root.findall("p") or [root]:
        rows = [
            Row([_cell(content, word) for word in line.findall("w")], None, line.parent, line, span)
            for line in lines_of(content, page, "l")
            for span in [(line.start, line.end)]
        ]
        width, _, height = page.get("wh").partition(" ")
        in_shares = any(map(_is_in_shares, page.iter("w")))
        sheets.append(Sheet(rows, (_SCALE, _SCALE) if in_shares else layout.size_of(width, height)))
    return sheets


def _is_in_shares(word: Element) -> bool:
    return "." in word.get("x")


def _cell(content: str, word: Element) -> Cell:
    text, *rivals = word.text.split(_OR)
    box = layout.scaled(layout.sized(word.get("x").split()), _SCALE if _is_in_shares(word) else 1)
    span, lead = (word.start, word.end), indent_start(content, word.start)
    return Cell(text, box, alternatives=tuple(rivals), node=word, span=span, lead=lead)


class MiniocrWriter(WordWriter):
    def word(self, piece: Piece) -> str:
        word: Element = piece.cell.node
        text = escape(piece.text)
        patches = [] if piece.intact else [Edit(word.inner_start, word.inner_end, text)]
        if piece.reshaped and (box := piece.box):
            values = box.left, box.top, box.right - box.left, box.bottom - box.top
            if _is_in_shares(word):
                place = [f"{value / _SCALE:.4f}".removeprefix("0") for value in values]
            else:
                place = [str(round(value)) for value in values]
            patches += attribute_patches(self.content, word, {"x": " ".join(place)})
        return patched(self.content, word.start, word.end, patches)

    def gap(self, left: Piece, right: Piece) -> str:
        return " "
