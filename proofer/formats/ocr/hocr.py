"""hOCR, in the dialects of Tesseract, OCRopus, kraken, docTR, Cuneiform and library pipelines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel

from proofer.document import Box, Document, Edit
from proofer.formats import layout
from proofer.formats.layout import Cell, Row, Sheet, number
from proofer.formats.ocr.hocr_words import (
    DETAIL,
    PROPERTY,
    STYLES,
    TESSERACT_DETAILS,
    Spelling,
    box_of,
    classes,
    properties,
    spelling,
    word_cell,
)
from proofer.formats.patching.patches import attribute_patches, carry, escape, patched, retext
from proofer.formats.patching.revision import Draft, Piece
from proofer.formats.patching.tree import Element, Text, parse_html
from proofer.formats.patching.writer import WordWriter

# Tesseract lists these for every letter, and they make up half of such a file.
HOPELESS_CHOICE = r"<span class='ocrx_cinfo' id='choice_\w+' title='x_confs 0'>[^<>]*</span>"

_WORD = frozenset({"ocrx_word", "ocr_word"})
_LINE = frozenset({"ocr_line", "ocrx_line"})
_WITHIN_LINE = _WORD | DETAIL | {"ocr_dropcap", "ocr_math", "ocr_chem"}
_BLOCKS = {"caption", "div", "li", "p", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6"}
_PER_CHARACTER = ("x_confs", "x_bboxes", "cuts", "nlp")
_EMPHASIS = re.compile(r"<(?:strong|em|[bi]>)")
_SAME_TEXT = 0.7  # the likeness from which a line's own text is taken for a copy of its words

Node = Element | Text


class LineNodes(NamedTuple):
    """A row's element, if it has one, and the text in it that repeats its words, if any does."""

    element: Element | None
    copy: Text | None


def read(document: Document) -> Document:
    sheets = _Reader(document.text).sheets()
    for sheet in sheets:
        if sheet.size is None and _counts_from_bottom(sheet):
            for row in sheet.rows:
                row.box = _flipped(row.box)
                for cell in row.cells:
                    cell.box = _flipped(cell.box)
    return layout.assemble(document, sheets)


def write(document: Document, content: str, edits: list[Edit]) -> str:
    return HocrWriter(document, content, _Reader(content).sheets(), edits).write()


def _counts_from_bottom(sheet: Sheet) -> bool:
    """ocropy does, and gives no page height. Such boxes get negative tops and bottoms."""
    tops = [row.box.top for row in sheet.rows if row.box]
    return sum(below < above for above, below in pairwise(tops)) > len(tops) / 2


def _flipped(box: Box | None) -> Box | None:
    return box and Box(box.left, -box.bottom, box.right, -box.top)


class _Reader:
    def __init__(self, content: str) -> None:
        self.content = content
        self.root = parse_html(content, TESSERACT_DETAILS if "ocrx_word" in content else None)
        self.styled = "style" in content or any(each.name in STYLES for each in self.root.iter())

    def sheets(self) -> list[Sheet]:
        """What stands outside every page belongs to the page before it, as docTR writes it."""
        sheets: list[Sheet] = []
        before: list[Row] = []
        for part in _pages_and_others(self.root):
            if "ocr_page" in classes(part):
                sheets.append(_sheet(part, [*before, *self._rows(part, part, True)]))
                before = []
            else:
                assert part.parent
                (sheets[-1].rows if sheets else before).extend(self._rows(part, part.parent, False))
        sheets = sheets or [Sheet(before)]
        if self.styled and _EMPHASIS.search(self.content):
            for cell in (cell for sheet in sheets for row in sheet.rows for cell in row.cells):
                cell.font = cell.font or "regular"
        return sheets

    def _rows(self, element: Element, paragraph: Element, is_ocr: bool) -> list[Row]:
        """The innermost hOCR elements above the words are the lines, whatever their class.

        So are a table's cells, and any text beside lines, if it `is_ocr`: within an hOCR element.
        """
        names = classes(element)
        if names & _WITHIN_LINE:
            return []
        is_classed = any(name.startswith("ocr") for name in names)
        is_ocr = is_ocr or is_classed
        own = paragraph if names & _LINE or element.name == "span" else element
        inner = {child: self._rows(child, own, is_ocr) for child in element.elements}
        if not any(inner.values()):
            if is_classed and "ocr_page" not in names and element.name not in ("td", "th"):
                block = paragraph if element.name != "p" or names & _LINE else element
                return [self._row(element.children, block, element)]
            if not (is_ocr and (is_classed or element.name in _BLOCKS)):
                return []
        rows: list[Row] = []
        loose: list[Node] = []
        for child in (*element.children, None):
            if isinstance(child, Text) or (child and not inner[child] and child.name != "br"):
                loose.append(child)
                continue
            if any(_holds_text(node, is_ocr) for node in loose):
                rows.append(self._row(loose, own, None))
            rows += inner[child] if child else []
            loose = []
        return rows

    def _row(self, children: Sequence[Node], paragraph: Element, line: Element | None) -> Row:
        box = box_of(line) if line else None
        inside = (
            (line.inner_start, line.inner_end) if line else (children[0].start, children[-1].end)
        )
        copy = None
        if any(map(_has_words, children)):
            cells = list(self._cells(children))
            copy = _take_copy(cells)
            _glue(self.content, cells)
        else:
            cells = [_bare(list(spelling(children)), inside, box)]
        span = (line.start, line.end) if line else inside
        return Row(cells, box, paragraph, LineNodes(line, copy), span)

    def _cells(self, children: Sequence[Node]) -> Iterator[Cell]:
        end = None  # of the last cell among these siblings
        for child in children:
            cell = None
            if isinstance(child, Text):
                if not child.value.isspace():
                    cell = _bare([child], (child.start, child.end), None)
            elif classes(child) & _WORD:
                cell = word_cell(self.content, child, self.styled)
            elif not classes(child) & DETAIL and (nested := list(self._cells(child.children))):
                yield from nested
                end = None
            if cell and cell.text:
                cell.lead, end = child.start if end is None else end, child.end
                yield cell


def _pages_and_others(element: Element) -> Iterator[Element]:
    for child in element.elements:
        is_page = "ocr_page" in classes(child)
        if not is_page and any("ocr_page" in classes(each) for each in child.iter()):
            yield from _pages_and_others(child)
        else:
            yield child


def _sheet(page: Element, rows: list[Row]) -> Sheet:
    found, box = properties(page), box_of(page)
    size = (box.right, box.bottom) if box and min(box.right, box.bottom) > 0 else None
    image = (found.get("image") or found.get("file", "")).strip('"')
    frame = number(found.get("ppageno"))
    if frame is not None and layout.may_have_pages(image):
        image += f"#page={int(frame) + 1}"
    return Sheet(rows, size, image)


def _has_words(node: Node) -> bool:
    return isinstance(node, Element) and bool(
        classes(node) & _WORD or any(classes(each) & _WORD for each in node.iter())
    )


def _holds_text(node: Node, is_ocr: bool) -> bool:
    if isinstance(node, Text):
        return is_ocr and not node.value.isspace()
    return _has_words(node) or (is_ocr and node.name != "script" and bool(node.text.strip()))


def _bare(nodes: Sequence[Text], span: tuple[int, int], box: Box | None) -> Cell:
    text = "".join(node.value for node in nodes)
    return Cell(text, box, node=Spelling(None, nodes), span=span, phrase=True)


def _take_copy(cells: list[Cell]) -> Text | None:
    """Remove the cell that only repeats the words, if there is one. It shows where spaces are."""
    bare = [cell for cell in cells if cell.node.element is None]
    if len(bare) != 1 or bare[0] not in (cells[0], cells[-1]):
        return None
    line, words = bare[0].text, [cell for cell in cells if cell is not bare[0]]
    letters = line.replace(" ", ""), "".join(word.text for word in words)
    if Indel.normalized_similarity(*letters) < _SAME_TEXT:
        return None
    cells.remove(bare[0])
    if letters[0] == letters[1]:
        for word in words:
            word.glued = word is not words[0] and not line.startswith(" ")
            line = line.lstrip(" ")[len(word.text) :]
    copy: Text = bare[0].node.nodes[0]
    return copy


def _glue(content: str, cells: list[Cell]) -> None:
    """Bare text that touches a word is part of it, as an initial or a comma is."""
    for left, right in pairwise(cells):
        if not (left.node.element and right.node.element) and left.node.nodes and right.node.nodes:
            last, first = left.node.nodes[-1], right.node.nodes[0]
            between = re.sub("<[^<>]*>", "", content[last.end : first.start])
            right.glued = not (between or last.value[-1:].isspace() or first.value[:1].isspace())


class HocrWriter(WordWriter):
    def word(self, piece: Piece) -> str:
        if piece.cell.phrase:  # a word that left a line of bare text becomes like its new host
            piece = replace(piece, cell=piece.host)
        assert piece.cell.span
        start, end = piece.cell.span
        element, nodes = piece.cell.node
        if piece.intact:
            return self.content[start:end]
        if element and self._has_details(element):
            patches = [self._plain(element, piece.text)]
        else:
            raw = "".join(node.value for node in nodes)
            patches = retext(self.content, nodes, carry(piece.cell.text, piece.text, raw))
        if element:
            patches += self._title(element, piece.box if piece.reshaped else None, stale=True)
        elif len(piece.text) != len(piece.cell.text):  # Cuneiform boxes each letter of a line
            line = self.revision.row_of[piece.cell].node.element
            for each in line.iter() if line else ():
                if start <= each.start < end and classes(each) & DETAIL:
                    patches += self._title(each, None, stale=True)
        return patched(self.content, start, end, patches)

    def gap(self, left: Piece, right: Piece) -> str:
        assert left.host.span
        return self.indent(left.host.span[0]) or " "

    def line_break(self, row: Row) -> str:
        return super().line_break(row) if row.node.element else "<br/>"

    def line_patches(self, draft: Draft) -> list[Edit]:
        line, copy = draft.row.node
        patches = []
        if copy:
            old = " ".join(layout.WORD.findall(copy.value))
            patches += retext(self.content, [copy], carry(old, draft.text, copy.value))
        if line:
            stale = draft.reshaped or len(draft.text) != len(draft.row.text)
            patches += self._title(line, draft.box if draft.reshaped else None, stale)
        return patches

    def _has_details(self, word: Element) -> bool:
        return "ocrx_cinfo" in self.content[word.inner_start : word.inner_end] or any(
            classes(each) & DETAIL or each.name == "del" for each in word.iter()
        )

    def _plain(self, word: Element, text: str) -> Edit:
        """The word's text in place of its per-character details, within the same styles."""
        rivals = {each for rival in word.iter("del") for each in rival.iter()}
        tags = list(dict.fromkeys(each.tag for each in word.iter(*STYLES) if each not in rivals))
        opening = "".join(f"<{tag}>" for tag in tags)
        closing = "".join(f"</{tag}>" for tag in reversed(tags))
        return Edit(word.inner_start, word.inner_end, opening + escape(text) + closing)

    def _title(self, element: Element, box: Box | None, stale: bool) -> list[Edit]:
        def revised(found: re.Match[str]) -> str:
            if stale and found[1] in _PER_CHARACTER:
                return ""
            if box and found[1] == "bbox":
                return found[0].replace(found[2], " ".join(str(round(edge)) for edge in box))
            return found[0]

        title = element.get("title")
        new = PROPERTY.sub(revised, title)
        values = {"title": new.lstrip(";, ")} if new != title else {}
        return attribute_patches(self.content, element, values)
