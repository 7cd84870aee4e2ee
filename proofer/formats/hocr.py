"""hOCR, in the dialects of Tesseract, OCRopus, kraken and library pipelines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from proofer.document import Box, Document, Edit
from proofer.formats import layout
from proofer.formats.layout import Cell, Rival, Row, Sheet, number, share
from proofer.formats.markup import Element, Text, parse_html
from proofer.formats.patches import attribute_patches, carry, escape, patched, retext
from proofer.formats.revision import Draft, Piece
from proofer.formats.writer import WordWriter

# Tesseract lists these for every letter, and they make up half of such a file.
HOPELESS_CHOICE = r"<span class='ocrx_cinfo' id='choice_\w+' title='x_confs 0'>[^<>]*</span>"

_WORD = {"ocrx_word", "ocr_word"}
_LINE = {"ocr_line", "ocrx_line"}
_DETAIL = {"ocrx_cinfo", "ocr_cinfo", "ocr_symbol", "ocr_glyph", "ocr_glyphs"}
# kraken parts properties with commas, which also occur within `cuts`.
_PROPERTY = re.compile(r"""[;,\s]{0,9}(\w+) *((?:"[^"]*"|[^;,]|,(?! *(?:x_\w+|image|bbox) ))*)""")
_PER_CHARACTER = ("x_confs", "x_bboxes", "cuts", "nlp")
_STYLES = {"b", "strong", "i", "em", "u", "sup", "sub"}


class Reading(NamedTuple):
    """A cell's word element, if it has one, and the nodes that spell it."""

    element: Element | None
    nodes: Sequence[Text]


def read(document: Document) -> Document:
    sheets = _sheets(document.text)
    for sheet in sheets:
        if sheet.size is None and _counts_from_bottom(sheet):
            for row in sheet.rows:
                row.box = _flipped(row.box)
                for cell in row.cells:
                    cell.box = _flipped(cell.box)
    return layout.assemble(document, sheets)


def write(document: Document, content: str, edits: list[Edit]) -> str:
    return HocrWriter(document, content, _sheets(content), edits).write()


def _sheets(content: str) -> list[Sheet]:
    root = parse_html(content, ignored=rf"{HOPELESS_CHOICE}(?:\s*{HOPELESS_CHOICE})*+")
    sheets = []
    for page in list(_pages(root)) or [root]:
        found, box = _properties(page), _box(page)
        size = (box.right, box.bottom) if box and min(box.right, box.bottom) > 0 else None
        image = (found.get("image") or found.get("file", "")).strip('"')
        frame = number(found.get("ppageno"))
        if frame is not None and image.lower().endswith((".tif", ".tiff", ".pdf")):
            image += f"#page={int(frame) + 1}"
        sheets.append(Sheet(_rows(page, page), size, image))
    if "<strong" in content or "<em" in content or "<b>" in content or "<i>" in content:
        for cell in (cell for sheet in sheets for row in sheet.rows for cell in row.cells):
            cell.font = cell.font or "regular"
    return sheets


def _counts_from_bottom(sheet: Sheet) -> bool:
    """ocropy does, and gives no page height. Such boxes get negative tops and bottoms."""
    tops = [row.box.top for row in sheet.rows if row.box]
    return sum(below < above for above, below in pairwise(tops)) > len(tops) / 2


def _flipped(box: Box | None) -> Box | None:
    return box and Box(box.left, -box.bottom, box.right, -box.top)


def _classes(element: Element) -> frozenset[str]:
    return _names_in(element.attributes.get("class", ""))


@lru_cache(maxsize=256)
def _names_in(classes: str) -> frozenset[str]:
    return frozenset(classes.split())


def _properties(element: Element) -> dict[str, str]:
    return {name: value.strip() for name, value in _PROPERTY.findall(element.get("title"))}


def _box(element: Element) -> Box | None:
    return layout.corners(_properties(element).get("bbox", "").split())


def _pages(element: Element) -> Iterator[Element]:
    for child in element.elements:
        yield from [child] if "ocr_page" in _classes(child) else _pages(child)


def _rows(element: Element, paragraph: Element) -> list[Row]:
    """The innermost hOCR elements above the words are the lines, whatever their class."""
    classes = _classes(element)
    if classes & _WORD or classes & _DETAIL:
        return []
    own = paragraph if classes & _LINE or element.name == "span" else element
    inner = {child: _rows(child, own) for child in element.elements}
    if any(inner.values()):
        rows = []
        for loose, group in groupby(inner, key=lambda child: bool(_classes(child) & _WORD)):
            run = list(group)
            if loose:  # words beside the lines, in none of them
                rows.append(
                    Row(list(map(_word, run)), None, own, None, (run[0].start, run[-1].end))
                )
            rows += [row for child in run for row in inner[child]]
        return rows
    if not any(name.startswith("ocr") for name in classes):
        return []
    inside = element.inner_start, element.inner_end
    if any(_classes(each) & _WORD for each in element.iter()):
        cells = list(_cells(element))
    else:
        nodes = list(_spelling(element))
        cells = [_bare(nodes, inside, _box(element))]
    if "ocr_page" in classes:
        return [Row(cells, None, element, None, inside)]
    block = paragraph if element.name != "p" or classes & _LINE else element
    return [Row(cells, _box(element), block, element, (element.start, element.end))]


def _cells(element: Element) -> Iterator[Cell]:
    end = None  # of the last cell among these siblings
    for child in element.children:
        if isinstance(child, Text):
            cell = _bare([child], (child.start, child.end), None) if child.value.strip() else None
        elif _classes(child) & _WORD:
            cell = _word(child)
        else:
            cell = None
            if not _classes(child) & _DETAIL and (nested := list(_cells(child))):
                yield from nested
                end = None
        if cell and cell.text:
            cell.lead, end = child.start if end is None else end, child.end
            yield cell


def _bare(nodes: Sequence[Text], span: tuple[int, int], box: Box | None) -> Cell:
    text = "".join(node.value for node in nodes)
    return Cell(text, box, node=Reading(None, nodes), span=span, phrase=True)


def _spelling(element: Element) -> Iterator[Text]:
    """The text nodes that are the reading, without rivals or the indentation between details."""
    boxed = [c for c in element.elements if _classes(c) & _DETAIL and "x_bboxes" in c.get("title")]
    for child in boxed or element.children:
        if isinstance(child, Text):
            yield child
        elif child.name != "del" and not _is_choices(child):
            yield from _spelling(child)


def _is_choices(element: Element) -> bool:
    return bool(_classes(element) & _DETAIL) and (
        bool(element.elements) or element.get("id").startswith(("lstm", "symbol", "timestep"))
    )


def _word(element: Element) -> Cell:
    nodes = list(_spelling(element)) if element.elements else element.texts()
    found = _properties(element)
    cell = Cell(
        "".join([node.value for node in nodes]),
        layout.corners(found.get("bbox", "").split()),
        _confidence(found),
        node=Reading(element, nodes),
        span=(element.start, element.end),
        lead=element.start,
    )
    if element.elements:
        whole = (Rival(0, len(cell.text), rival.text, 100) for rival in element.iter("del"))
        cell.alternatives = layout.alternatives(cell.text, [*whole, *_rivals(element, cell.text)])
    cell.font = _font(element, found.get("x_font", "").strip('"'))
    return cell


def _confidence(found: dict[str, str]) -> float | None:
    if whole := found.get("x_wconf") or found.get("x_conf"):
        return share(number(whole), 100)
    each = [value for value in map(number, found.get("x_confs", "").split()) if value is not None]
    return share(min(each), 1 if max(each) <= 1 else 100) if each else None


def _rivals(word: Element, text: str) -> Iterator[Rival]:
    """Tesseract lists choices by position, which are a few more or fewer than the letters."""
    positions = []
    for group in filter(_is_choices, word.elements):
        choices = [
            (score, leaf.text)
            for leaf in group.iter()
            if (score := number(leaf.get("title").removeprefix("x_confs "))) and leaf.children
        ]
        if choices:
            positions.append(sorted(choices, key=lambda choice: -choice[0]))
    best = [ranked[0][1] for ranked in positions]
    for kind, start, end, first, last in Levenshtein.opcodes(list(text), best).as_list():
        for n, ranked in enumerate(positions[first:last]):
            low, high = (start, end) if kind == "insert" else (start + n, start + n + 1)
            yield from (Rival(low, high, letter, score) for score, letter in ranked)


def _font(word: Element, name: str) -> str | None:
    around = [each for each in word.lineage() if each.name in _STYLES or "style" in each.attributes]
    if not (around or name or word.elements):
        return None
    inside = (each for each in word.iter() if each.name in _STYLES or "style" in each.attributes)
    marks = " ".join(f"{each.name} {each.get('style')}" for each in (*around, *inside))
    styles = set(re.findall(r"[a-z-]+", f"{marks} {name}".lower().replace("-bold", " bold")))
    font = layout.font_name(
        bold=bool(styles & {"b", "strong", "bold"}),
        italic=bool(styles & {"i", "em", "italic"}) or name.lower().endswith("italic"),
        small_caps="small-caps" in styles,
        spaced="letter-spacing" in styles,
        name=name,
    )
    return None if font == "regular" else font


class HocrWriter(WordWriter):
    def word(self, piece: Piece) -> str:
        if piece.cell.phrase:  # a word that left a line of bare text becomes like its new host
            piece = replace(piece, cell=piece.host)
        assert piece.cell.span
        element, nodes = piece.cell.node
        if piece.intact:
            return self.content[slice(*piece.cell.span)]
        raw = "".join(node.value for node in nodes)
        patches = retext(self.content, nodes, carry(piece.cell.text, piece.text, raw))
        if element is not None:
            if any(_classes(each) & _DETAIL or each.name == "del" for each in element.iter()):
                patches = [self._plain(element, nodes[0], piece.text)]
            patches += self._title(element, piece.box if piece.reshaped else None, stale=True)
        return patched(self.content, *piece.cell.span, patches)

    def gap(self, left: Piece, right: Piece) -> str:
        assert left.host.span
        return self.indent(left.host.span[0]) or " "

    def line_patches(self, draft: Draft) -> list[Edit]:
        if draft.row.node is None:
            return []
        stale = draft.reshaped or len(draft.text) != len(draft.row.text)
        return self._title(draft.row.node, draft.box if draft.reshaped else None, stale)

    def _plain(self, word: Element, first: Text, text: str) -> Edit:
        """The word's text in place of its per-character details, within the same styles."""
        tags = [each.tag for each in word.iter(*_STYLES) if each.start < first.start < each.end]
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
        new = _PROPERTY.sub(revised, title)
        values = {"title": new.lstrip(";, ")} if new != title else {}
        return attribute_patches(self.content, element, values)
