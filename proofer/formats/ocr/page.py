"""PAGE XML, 2010 to 2019.

The text repeats on regions, lines, words and glyphs, which need not agree. A line's own text is
the reading. Its words give their boxes and fonts to the tokens that they match.
"""

from collections.abc import Iterator
from itertools import groupby

from rapidfuzz.distance import Levenshtein

from proofer.document import Box, Document, Edit
from proofer.formats import layout
from proofer.formats.decoding import LINE_END
from proofer.formats.layout import WORD, Cell, Rival, Row, Sheet, number, share
from proofer.formats.ocr import transkribus
from proofer.formats.patching.patches import (
    attribute_patches,
    carry,
    escape,
    indent_start,
    patched,
    removal,
    retext,
    sibling_tag,
)
from proofer.formats.patching.revision import Draft, Piece
from proofer.formats.patching.tree import Element, parse
from proofer.formats.patching.writer import WordWriter

Style = dict[str, str]
_MARKS = ("bold", "italic", "smallCaps", "letterSpaced")


def read(document: Document) -> Document:
    return layout.assemble(document, _sheets(document.text))


def write(document: Document, content: str, edits: list[Edit]) -> str:
    return PageWriter(document, content, _sheets(content), edits).write()


def _sheets(content: str) -> list[Sheet]:
    styled = "TextStyle" in content or "textStyle" in content
    return [
        Sheet(
            [row for region in _regions(page) for row in _rows(content, region, styled)],
            layout.size_of(page.get("imageWidth"), page.get("imageHeight")),
            page.get("imageFilename"),
        )
        for page in parse(content, blanks=False).findall("Page")
    ]


def _regions(page: Element) -> list[Element]:
    """In reading order. A region that the order leaves out follows its parent, or comes last."""
    listed = [name for order in page.findall("ReadingOrder") for name in _references(order)]
    rank = {name: n for n, name in enumerate(dict.fromkeys(listed))}

    def place(region: Element) -> int:
        return next((rank[e.get("id")] for e in region.lineage() if e.get("id") in rank), len(rank))

    return sorted(page.iter("TextRegion", "TableCell"), key=place)


def _references(group: Element) -> Iterator[str]:
    for member in sorted(group.elements, key=lambda each: number(each.get("index")) or 0):
        if member.get("regionRef"):
            yield member.get("regionRef")
        yield from _references(member)


def _lines(region: Element) -> list[Element]:
    """In the order of their `index`, or of Transkribus's, if every line has one."""
    lines = region.findall("TextLine")
    ranks = [number(e.get("index") or transkribus.reading_order(e.get("custom"))) for e in lines]
    if None in ranks:
        return lines
    return sorted(
        lines, key=dict(zip(lines, [rank or 0 for rank in ranks], strict=True)).__getitem__
    )


def _rows(content: str, region: Element, styled: bool) -> list[Row]:
    rows = [_row(content, line, styled) for line in _lines(region)]
    if any(row.cells for row in rows) or region.find("TextRegion"):
        return rows
    lines = LINE_END.split(_text(region))
    return [
        Row([Cell(word) for word in WORD.findall(line)], _box(region), region) for line in lines
    ]


def _row(content: str, line: Element, styled: bool) -> Row:
    words = [_cell(content, word) for word in line.findall("Word")]
    words = [word for word in words if word.text]
    text = _text(line)
    tokens = list(WORD.finditer(text))
    if tokens and [token[0] for token in tokens] != " ".join(w.text for w in words).split(" "):
        words = _match([Cell(token[0]) for token in tokens], words)
    if styled:
        _set_fonts(line, words, [token.span() for token in tokens])
    return Row(words, _box(line), line.parent, line, (line.start, line.end))


def _match(cells: list[Cell], words: list[Cell]) -> list[Cell]:
    """A line's tokens, with the word elements that have the same text put in their place."""
    unused: dict[str, list[Cell]] = {}
    texts = [cell.text for cell in cells], [word.text for word in words]
    for kind, start, end, first, last in Levenshtein.opcodes(*texts).as_list():
        if kind == "equal":
            cells[start:end] = words[first:last]
            continue
        for cell, word in zip(cells[start:end], words[first:last], strict=False):
            cell.box = word.box
        for word in words[first:last]:
            unused.setdefault(word.text, []).append(word)
    return [
        unused[cell.text].pop(0) if not cell.node and unused.get(cell.text) else cell
        for cell in cells
    ]


def _cell(content: str, word: Element) -> Cell:
    glyphs = word.findall("Glyph")
    text = _text(word) or "".join(map(_text, glyphs))
    readings = _readings(word)
    cell = Cell(text, _box(word), node=word, span=(word.start, word.end))
    cell.lead = indent_start(content, word.start)
    cell.confidence = share(number(readings[0].get("conf"))) if readings else None
    rivals = [Rival(0, len(text), _unicode(other), 1) for other in readings[1:]]
    start = 0
    for glyph in glyphs if _spell(glyphs, cell.text) else ():
        end = start + len(_text(glyph))
        for other in _readings(glyph)[1:]:
            rivals.append(Rival(start, end, _unicode(other), number(other.get("conf")) or 0))
        start = end
    cell.alternatives = layout.alternatives(cell.text, rivals)
    return cell


def _spell(glyphs: list[Element], text: str) -> bool:
    return "".join(map(_text, glyphs)) == text


def _readings(element: Element) -> list[Element]:
    """The TextEquivs that hold text. The one with the lowest index is the reading."""

    def rank(reading: Element) -> float:
        index = number(reading.get("index"))
        return float("inf") if index is None else index

    return sorted((e for e in element.findall("TextEquiv") if WORD.search(_unicode(e))), key=rank)


def _unicode(reading: Element) -> str:
    holder = reading.find("Unicode") or reading.find("PlainText")
    return holder.text if holder else ""


def _text(element: Element) -> str:
    return next(map(_unicode, _readings(element)), "")


def _box(element: Element) -> Box | None:
    coords = element.find("Coords")
    if coords is None:
        return None
    points = [point.split(",")[:2] for point in coords.get("points").split()]
    points += [[point.get("x"), point.get("y")] for point in coords.findall("Point")]
    return layout.unite(layout.corners(point * 2) for point in points)


def _styles(element: Element) -> list[Style]:
    return [style.attributes for style in element.findall("TextStyle")]


def _set_fonts(line: Element, cells: list[Cell], spans: list[tuple[int, int]]) -> None:
    """`spans` are the cells' places in the line's text, for those that have no word element."""
    inherited = [style for each in line.lineage() for style in _styles(each)]
    # Transkribus repeats on a line the styles of its ranges, which are not for all its words.
    usual = {} if "textStyle" in line.get("custom") or not inherited else inherited[0]
    for n, cell in enumerate(cells):
        if cell.node:
            ranged = transkribus.style_at(cell.node.get("custom"), 0, len(cell.text))
            own = next(iter(_styles(cell.node)), {}) | ranged
        else:
            own = transkribus.style_at(line.get("custom"), *spans[n])
        bold, italic, small_caps, spaced = ((own or usual).get(m) in ("true", "1") for m in _MARKS)
        family = next(filter(None, (style.get("fontFamily") for style in (own, *inherited))), None)
        cell.font = layout.font_name(bold, italic, small_caps, spaced, family)


class PageWriter(WordWriter):
    """Carries each change to every level that agrees with the line."""

    def word(self, piece: Piece) -> str:
        word: Element | None = piece.cell.node
        if word is None:
            return ""
        patches = []
        custom = word.get("custom")
        if not piece.intact or piece.reshaped:
            glyphs = self._glyphs(piece)
            patches = self._set_text(word, piece.cell.text, piece.text, required=not glyphs)
            if old := word.findall("Glyph"):
                markup = self.indent(old[0].start).join(glyphs)
                start = old[0].start if glyphs else self.lead(old[0].start)
                patches.append(Edit(start, old[-1].end, markup))
            patches += self._reshape(word, piece.box) if piece.reshaped else []
            new = carry(piece.cell.text, piece.text, _text(word) or piece.cell.text)
            owners = [(cell.node, _text(cell.node), [cell]) for cell in piece.sources if cell.node]
            custom = transkribus.revised(word, owners, new, [piece])
        if piece.host.node and piece.host is not piece.cell:
            custom = transkribus.in_place_of(custom, piece.host.node.get("custom"))
        patches += self._set_custom(word, custom)
        return patched(self.content, word.start, word.end, patches)

    def line_patches(self, draft: Draft) -> list[Edit]:
        line: Element = draft.row.node
        wordless = not all(piece.cell.node and piece.host.node for piece in draft.pieces)
        patches = self._set_text(line, draft.row.text, draft.text, required=wordless)
        new = carry(draft.row.text, draft.text, _text(line) or draft.row.text)
        rows = [row for row in dict.fromkeys([draft.row, *draft.sources]) if row.node]
        owners = [(row.node, _text(row.node) or row.text, row.cells) for row in rows]
        patches += self._set_custom(line, transkribus.revised(line, owners, new, draft.pieces))
        if draft.reshaped:
            patches += self._reshape(line, draft.box)
            patches += [removal(self.content, each) for each in line.findall("Baseline")]
            # Words that match nothing in the line's text stay with its first part alone.
            if draft is not self.revision.drafts_of[draft.row][0]:
                matched = {cell.node for cell in draft.row.cells}
                strays = (word for word in line.findall("Word") if word not in matched)
                patches += [removal(self.content, word) for word in strays]
        return patches

    def other_patches(self) -> list[Edit]:
        patches = []
        for region, group in groupby(self.revision.rows, key=lambda row: row.paragraph):
            rows = list(group)
            assert isinstance(region, Element)
            if self.changed.isdisjoint(rows):
                continue
            drafts = [draft for row in rows for draft in self.revision.drafts_of[row]]
            old, new = ("\n".join(line.text for line in lines) for lines in (rows, drafts))
            if new:
                patches += self._set_text(region, old, new, required=False)
            else:
                patches += [removal(self.content, each) for each in _readings(region)]
        return patches

    def _set_text(self, element: Element, old: str, new: str, required: bool) -> list[Edit]:
        readings = _readings(element)
        if readings:
            holders = [each for each in readings[0].findall("Unicode", "PlainText") if each.text]
            changes = ((each.texts(), carry(old, new, each.text)) for each in holders)
            return [patch for nodes, text in changes for patch in retext(self.content, nodes, text)]
        if not required:
            return []
        before = element.findall("AlternativeImage", "Coords", "Baseline", "Word", "Glyph")
        at = before[-1].end if before else element.inner_start
        outer, inner = (sibling_tag(element, name) for name in ("TextEquiv", "Unicode"))
        return [Edit(at, at, f"<{outer}><{inner}>{escape(new)}</{inner}></{outer}>")]

    def _set_custom(self, element: Element, custom: str) -> list[Edit]:
        changed = custom != element.get("custom")
        return attribute_patches(self.content, element, {"custom": custom} if changed else {})

    def _glyphs(self, piece: Piece) -> list[str]:
        """Each letter stays in its glyph, and a new one joins its neighbour's."""
        glyph_at: dict[int, Element] = {}
        for cell in piece.sources:
            glyphs = cell.node.findall("Glyph") if cell.node else []
            if not _spell(glyphs, cell.text):
                return []
            glyph_at |= enumerate((glyph for glyph in glyphs for _ in _text(glyph)), cell.start)
        if not glyph_at:
            return []
        owner = next(glyph_at[origin] for origin in piece.origins if origin in glyph_at)
        letters: dict[Element, str] = {}
        for letter, origin in zip(piece.text, piece.origins, strict=True):
            owner = glyph_at.get(origin, owner)
            letters[owner] = letters.get(owner, "") + letter
        markup = []
        for glyph, text in letters.items():
            patches = self._set_text(glyph, _text(glyph), text, required=True)
            if patches:
                patches += [removal(self.content, each) for each in glyph.findall("Graphemes")]
            markup.append(patched(self.content, glyph.start, glyph.end, patches))
        return markup

    def _reshape(self, element: Element, box: Box | None) -> list[Edit]:
        """New coordinates. Rival readings of the old extent no longer apply."""
        patches = [removal(self.content, rival) for rival in _readings(element)[1:]]
        coords = element.find("Coords")
        if box is None or coords is None:
            return patches
        left, top, right, bottom = (max(0, round(edge)) for edge in box)
        points = (left, top), (right, top), (right, bottom), (left, bottom)
        if not coords.find("Point"):
            outline = " ".join(f"{x},{y}" for x, y in points)
            return patches + attribute_patches(self.content, coords, {"points": outline})
        tag = sibling_tag(coords, "Point")
        outline = "".join(f'<{tag} x="{x}" y="{y}"/>' for x, y in points)
        return [*patches, Edit(coords.inner_start, coords.inner_end, outline)]
