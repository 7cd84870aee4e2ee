"""ALTO, versions 1 to 4."""

import re
from itertools import pairwise

from proofer.document import Box, Document, Edit
from proofer.engine.text.typesetting import HYPHENS
from proofer.formats import layout
from proofer.formats.layout import Cell, Rival, Row, Sheet, number, share
from proofer.formats.ocr.alto_order import ReadingOrder
from proofer.formats.patching.patches import (
    attribute_patches,
    carry,
    escape,
    patched,
    removal,
    sibling_tag,
)
from proofer.formats.patching.revision import Draft, Piece
from proofer.formats.patching.tree import Element, lines_of, parse
from proofer.formats.patching.writer import WordWriter

_PLACE = ("HPOS", "VPOS", "WIDTH", "HEIGHT")
_FIRST, _SECOND = "HypPart1", "HypPart2"
_SIGNS = f"{HYPHENS}="  # OCR reads Fraktur's double hyphen as an equals sign
_SPACE = re.compile(r"<(?:\w+:)?SP[\s/>]")
_PUNCTUATION = re.compile(r"^\W+|\b\W++$")


def read(document: Document) -> Document:
    return layout.assemble(document, _sheets(document.text))


def write(document: Document, content: str, edits: list[Edit]) -> str:
    return AltoWriter(document, content, edits).write()


def _sheets(content: str) -> list[Sheet]:
    root = parse(content, blanks=False)
    head = [each for part in root.findall("Description", "Styles") for each in part.iter()]
    styles = {each.get("ID"): each for each in head if each.name == "TextStyle"}
    pages = [page for part in root.findall("Layout") for page in part.findall("Page")]
    image = next((each.text.strip() for each in head if each.name == "fileName"), None)
    styled = bool(styles) or " STYLE=" in content
    spaced = bool(_SPACE.search(content))
    order = ReadingOrder(root)
    return [
        Sheet(
            [
                _row(line, styles if styled else None, spaced)
                for line in order.arranged(lines_of(content, page, "TextLine"))
            ],
            layout.size_of(page.get("WIDTH"), page.get("HEIGHT")),
            # Given a list of images, Tesseract names only the first.
            image if page is pages[0] or layout.may_have_pages(image or "") else None,
        )
        for page in pages
    ]


def _row(line: Element, styles: dict[str, Element] | None, spaced: bool) -> Row:
    """`spaced` says that the file marks its spaces with SP."""
    cells: list[Cell] = []
    inherited = " ".join(each.get("STYLEREFS") for each in line.lineage()) if styles else ""
    for before, string in pairwise([line, *line.elements]):
        if string.name != "String":
            continue
        cell = Cell(
            string.get("CONTENT"),
            _box(string),
            _confidence(string),
            font=None if styles is None else _font(string, inherited, styles),
            node=string,
            span=(string.start, string.end),
            lead=cells[-1].node.end if cells else string.start,
        )
        if cell.text:
            cell.alternatives = _alternatives(string, cell.text) if string.children else ()
            if spaced and cells and before is cells[-1].node:
                cell.glued = _touch(cells[-1], cell)
            cells.append(cell)
    if cells and (sign := _sign(cells[-1])):
        cells[-1].text += sign
        cells[-1].alternatives = tuple(reading + sign for reading in cells[-1].alternatives)
    return Row(cells, _box(line), line.parent, line, (line.start, line.end))


def _touch(left: Cell, right: Cell) -> bool:
    """Whether two strings with no SP between them are one word. Columns of a table are not."""
    if left.node.get("CONTENT")[-1].isspace() or right.node.get("CONTENT")[0].isspace():
        return False
    if not (left.box and right.box):
        return True
    gap = max(right.box.left - left.box.right, left.box.left - right.box.right)
    return gap <= 2 * max(box.bottom - box.top for box in (left.box, right.box))


def _sign(cell: Cell) -> str:
    """The hyphen that follows a line's last word without being part of its CONTENT."""
    string: Element = cell.node
    assert string.parent
    if string.get("CONTENT").rstrip().endswith(tuple(_SIGNS)):
        return ""
    if hyphen := string.parent.find("HYP"):
        return hyphen.get("CONTENT") if hyphen.get("CONTENT") in tuple(_SIGNS) else "-"
    return "-" if _half(cell) == _FIRST else ""


def _half(cell: Cell) -> str:
    kind: str = cell.node.get("SUBS_TYPE")
    return kind if kind in (_FIRST, _SECOND) else ""


def _box(element: Element) -> Box | None:
    return layout.sized(map(element.attributes.get, _PLACE))


def _confidence(string: Element) -> float | None:
    digits = re.findall("[0-9]", string.get("CC")) if "WC" not in string.attributes else None
    return 1 - int(max(digits)) / 9 if digits else share(number(string.get("WC")))


def _alternatives(string: Element, text: str) -> tuple[str, ...]:
    # An ALTERNATIVE with a purpose is another spelling, such as a modern one, and no rival.
    others = [each for each in string.findall("ALTERNATIVE") if not each.get("PURPOSE")]
    rivals = [Rival(0, len(text), each.text, 1) for each in others]
    glyphs = string.findall("Glyph")
    if len(glyphs) == len(text):
        rivals += [
            Rival(n, n + 1, variant.get("CONTENT"), number(variant.get("VC")) or 0)
            for n, glyph in enumerate(glyphs)
            for variant in glyph.findall("Variant")
        ]
    return layout.alternatives(text, rivals)


def _font(string: Element, inherited: str, styles: dict[str, Element]) -> str:
    references = f"{string.get('STYLEREFS')} {inherited}".split()
    style = next((styles[name] for name in references if name in styles), string)
    marks = f"{string.get('STYLE')} {style.get('FONTSTYLE')}".split()
    return layout.font_name(
        "bold" in marks, "italics" in marks, "smallcaps" in marks, name=style.get("FONTFAMILY")
    )


def _is_broken(text: str) -> bool:
    return len(text) > 1 and text[-1] in _SIGNS


def _halves(first: str, second: str) -> tuple[str, str]:
    # "Â¬" is the sign in files whose UTF-8 was encoded twice.
    head = first.rpartition(" ")[2].removesuffix("Â¬").rstrip(_SIGNS)
    return head, second.partition(" ")[0]


class AltoWriter(WordWriter):
    """Besides the words, keeps HYP and both halves' SUBS_CONTENT in step with the text."""

    def __init__(self, document: Document, content: str, edits: list[Edit]) -> None:
        super().__init__(document, content, _sheets(content), edits)
        self.has_spaces = bool(_SPACE.search(content))
        self.has_hyphens = bool(re.search(r"<(?:\w+:)?HYP[\s/>]", content))
        rows, drafts = self.revision.rows, self.revision.drafts
        self.partner: dict[Cell, Cell] = {}
        for above, below in pairwise(rows):
            first, second = above.cells[-1], below.cells[0]
            if (_half(first), _half(second)) == (_FIRST, _SECOND):
                self.partner |= {first: second, second: first}
        self.contents: dict[Piece, str] = {}  # where CONTENT leaves the hyphen out
        self.hyphens: dict[Draft, str] = {}  # the sign of each line that has a HYP
        self.wholes: dict[Piece, tuple[str, str] | None] = {
            piece: None
            for draft in drafts
            for piece in draft.pieces
            if _half(piece.cell) and (not piece.intact or piece.cell in self.partner)
        }
        for draft, following in zip(drafts, [*drafts[1:], None], strict=False):
            self._mend_lone_second_half(draft.pieces[0])
            self._mend_line_end(draft, following.pieces[0] if following else None)
        self.changed |= {d.row for d in drafts if any(p in self.wholes for p in d.pieces)}

    def _mend_lone_second_half(self, piece: Piece) -> None:
        """Its first half is on another page, and known only from SUBS_CONTENT."""
        cell = piece.cell
        if _half(cell) == _SECOND and cell not in self.partner and not piece.intact:
            whole, old = cell.node.get("SUBS_CONTENT"), cell.text
            if piece.sources and whole.endswith(old):
                self.wholes[piece] = _SECOND, whole.removesuffix(old) + piece.text

    def _mend_line_end(self, draft: Draft, second: Piece | None) -> None:
        first = draft.pieces[-1]
        cell = first.sources[-1] if first.sources else first.cell
        row = self.revision.row_of[cell]
        if not _is_broken(first.text):
            if _half(first.cell) == _FIRST and draft.row in self.changed:
                self.wholes[first] = None
            return
        was_last = cell is row.cells[-1] and bool(first.sources)
        had_element = was_last and row.node.find("HYP") is not None
        was_half = was_last and _half(cell) == _FIRST
        is_new = (
            self.has_hyphens
            and second is not None
            and not (first.intact or first.cell.phrase or (was_last and _is_broken(cell.text)))
            and (first.text[-2] + second.text[0]).isalpha()
        )
        if had_element or is_new:
            self.hyphens[draft] = first.text[-1]
        implied = was_half and first.text[-1] == _sign(cell)
        apart = is_new or implied or (had_element and _sign(cell))
        if apart and first.text[-2] not in f"{_SIGNS} ":
            self.contents[first] = first.text[:-1]
        if second and (is_new or (was_half and cell in self.partner)):
            self._pair(first, second, cell)
        elif was_half and not first.intact:
            whole, old = cell.node.get("SUBS_CONTENT"), cell.text.rstrip(_SIGNS)
            rest = whole[len(old) :] if whole.startswith(old) else ""
            self.wholes[first] = _FIRST, first.text.rstrip(_SIGNS) + rest

    def _pair(self, first: Piece, second: Piece, cell: Cell) -> None:
        partner = self.partner.get(cell)
        if first.intact and second.intact and partner is second.cell:
            del self.wholes[first], self.wholes[second]
            return
        whole = "".join(_halves(first.text, second.text))
        if partner:
            # Files differ in whether the whole word keeps its punctuation and its hyphen.
            old, halves = cell.node.get("SUBS_CONTENT"), _halves(cell.text, partner.text)
            if _PUNCTUATION.sub("", "-".join(halves)) == _PUNCTUATION.sub("", old):
                whole = "-".join(_halves(first.text, second.text))
            if _PUNCTUATION.search("".join(halves)) and not _PUNCTUATION.search(old):
                whole = _PUNCTUATION.sub("", whole)
        self.wholes[first], self.wholes[second] = (_FIRST, whole), (_SECOND, whole)

    def word(self, piece: Piece) -> str:
        string: Element = piece.cell.node
        old = " ".join(layout.WORD.findall(string.get("CONTENT")))
        new = self.contents.get(piece, piece.text)
        values: dict[str, str | None] = {}
        stale: list[Element] = []
        if new != old or piece.reshaped:
            values = {"CONTENT": carry(old, new, string.get("CONTENT")), "CC": None}
            stale = string.findall("Glyph", "ALTERNATIVE", *["Shape"] * piece.reshaped)
        if piece.reshaped:
            values |= _place(piece.box, string)
        if piece in self.wholes or not piece.sources:
            kind, whole = self.wholes.get(piece) or (None, None)
            values |= {"SUBS_TYPE": kind, "SUBS_CONTENT": whole}
        patches = attribute_patches(self.content, string, values)
        patches += [removal(self.content, each) for each in stale]
        return patched(self.content, string.start, string.end, patches)

    def gap(self, left: Piece, right: Piece) -> str:
        string: Element = left.host.node
        space = self.indent(string.start)
        if not self.has_spaces:
            return space
        place = ""
        if left.box and right.box:
            start, end = min(left.box.right, right.box.right), max(left.box.left, right.box.left)
            values = {"HPOS": start, "VPOS": left.box.top, "WIDTH": max(0, end - start)}
            place = "".join(f' {name}="{round(value)}"' for name, value in values.items())
        return f"{space}<{sibling_tag(string, 'SP')}{place}/>{space}"

    def line_patches(self, draft: Draft) -> list[Edit]:
        line: Element = draft.row.node
        patches = []
        if draft.reshaped:
            values = {**_place(draft.box, line), "BASELINE": None}
            patches += attribute_patches(self.content, line, values)
            patches += [removal(self.content, shape) for shape in line.findall("Shape")]
        hyphen, sign = line.find("HYP"), self.hyphens.get(draft)
        if hyphen and not sign:
            patches.append(removal(self.content, hyphen))
        elif hyphen and sign != draft.row.text[-1]:
            patches += attribute_patches(self.content, hyphen, {"CONTENT": sign})
        elif sign and not hyphen:
            last = line.elements[-1]
            element = f'<{sibling_tag(line, "HYP")} CONTENT="{escape(sign)}"/>'
            patches.append(Edit(last.end, last.end, self.indent(last.start) + element))
        return patches


def _place(box: Box | None, element: Element) -> dict[str, str | None]:
    """The attributes that must change for `element` to cover `box`."""
    if box is None:
        return {}
    values = box.left, box.top, box.right - box.left, box.bottom - box.top
    return {
        name: f"{value:.4f}".rstrip("0").rstrip(".")
        for name, value in zip(_PLACE, values, strict=True)
        if number(element.get(name)) != round(value, 4)
    }
