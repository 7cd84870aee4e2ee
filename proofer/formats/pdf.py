"""The text layer of a PDF. It is exported as plain text and as hOCR; `editions` makes a new PDF."""

import ctypes
import re
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from proofer.document import Box, Document, Edit
from proofer.errors import ProoferError
from proofer.formats import layout, registry
from proofer.formats.compression import unpacked
from proofer.formats.layout import Cell, Row, Sheet
from proofer.formats.patching.patches import escape

DPI = 300  # boxes are in the pixels of a page rendered at this resolution

_PDFIUM = threading.RLock()  # it is not safe to call from two threads, even for two files
_WORD = re.compile(r"[^\s\x00-\x1f]+\x02?|\x02")
_LINE_END_HYPHEN = "\x02"  # PDFium's mark, which also stands for the line break


@contextmanager
def opened(source: bytes | Path) -> Iterator[pdfium.PdfDocument]:
    with _PDFIUM:
        try:
            pdf = pdfium.PdfDocument(source)
            try:
                yield pdf
            finally:
                pdf.close()
        except pdfium.PdfiumError as error:
            cause = str(error).rstrip(".")
            raise ProoferError(f"{cause}. Save a whole copy of it, with no password.") from None


def has_text(page: pdfium.PdfPage) -> bool:
    return bool(page.get_textpage().get_text_range().strip())


def read(document: Document) -> Document:
    book = layout.assemble(document, _sheets(document))
    if not book.text:
        raise ProoferError("this PDF has no text layer. Open it with `proofer` to run Tesseract.")
    return book


def as_hocr(document: Document, edits: Iterable[Edit]) -> bytes:
    """The text layer with `edits` made, as hOCR that names the PDF as its image."""
    image = escape(document.path.name.replace('"', ""), "'")
    parts = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<html xmlns="http://www.w3.org/1999/xhtml">\n<head>',
        f"<title>{escape(document.path.name)}</title>",
        '<meta http-equiv="Content-Type" content="text/html;charset=utf-8"/>',
        '<meta name="ocr-system" content="proofer"/>',
        '<meta name="ocr-capabilities" content="ocr_page ocr_par ocr_line ocrx_word"/>',
        "</head>\n<body>",
    ]
    for number, sheet in enumerate(_sheets(document)):
        whole = _bbox(Box(0, 0, *(sheet.size or (0, 0))))
        parts.append(f"<div class='ocr_page' title='image \"{image}\"; {whole}; ppageno {number}'>")
        for _, rows in groupby(sheet.rows, key=lambda row: row.paragraph):
            parts += [" <p class='ocr_par'>", *map(_hocr_line, rows), " </p>"]
        parts.append("</div>")
    content = "\n".join([*parts, "</body>\n</html>\n"])
    return registry.write(registry.read(document.path, content.encode()), edits)


def _hocr_line(row: Row) -> str:
    words = "".join(
        f"\n   <span class='ocrx_word' title='{_bbox(cell.box)}'>{escape(cell.text)}</span>"
        for cell in row.cells
    )
    return f"  <span class='ocr_line' title='{_bbox(row.box)}'>{words}\n  </span>"


def _bbox(box: Box | None) -> str:
    return "bbox " + " ".join(str(max(0, round(edge))) for edge in box or Box(0, 0, 0, 0))


def _sheets(document: Document) -> list[Sheet]:
    with opened(unpacked(document.source)) as pdf:
        return [_sheet(page) for page in pdf]


def _sheet(page: pdfium.PdfPage) -> Sheet:
    width, height = (max(1, round(side * DPI / 72)) for side in page.get_size())
    pixels = pdfium.PdfPosConv(page, (0, 0, width, height, 0))
    layer = page.get_textpage()
    codes = (raw.FPDFText_GetUnicode(layer.raw, n) for n in range(layer.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)

    def box(index: int) -> Box:
        left, bottom, right, top = layer.get_charbox(index, loose=True)
        xs, ys = zip(pixels.to_bitmap(left, top), pixels.to_bitmap(right, bottom), strict=True)
        return Box(min(xs), min(ys), max(xs), max(ys))

    def is_shown(cell: Cell) -> bool:
        """A page may be cropped from a larger sheet, such as half of a spread."""
        assert cell.box
        left, top, right, bottom = cell.box
        return 0 <= (left + right) / 2 <= width and 0 <= (top + bottom) / 2 <= height

    rows: list[Row] = []
    for line in re.finditer(r"[^\n\x02]+\x02?", text):
        words = (
            Cell(
                _letters(word[0]),
                layout.unite([box(word.start()), box(word.end() - 1)]),
                font=_font(layer, word.start()),
            )
            for word in _WORD.finditer(text, *line.span())
        )
        if cells := list(filter(is_shown, words)):
            rows.append(Row(cells, layout.unite(cell.box for cell in cells)))
    layer.close()
    page.close()
    return Sheet(layout.in_paragraphs(rows), (width, height))


def _letters(word: str) -> str:
    """PDFium gives characters beyond the basic plane as surrogate pairs."""
    whole = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return re.sub("[\ufffe\uffff]", "\ufffd", whole).replace(_LINE_END_HYPHEN, "-")


def _font(layer: pdfium.PdfTextPage, index: int) -> str | None:
    buffer = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(layer.raw, index, buffer, len(buffer), None)
    name = buffer.value.decode("latin-1").rpartition("+")[2]
    if name == "GlyphLessFont":  # the invisible type of Tesseract's PDFs
        return None
    italic = "Italic" in name or "Oblique" in name
    return layout.font_name(bold="Bold" in name, italic=italic, name=name)
