"""ABBYY FineReader XML, which has characters in runs of formatting, and no words."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby

from proofer.document import Box, Document, Edit
from proofer.formats import layout
from proofer.formats.layout import WORD, Cell, Rival, Row, Sheet, number, share
from proofer.formats.patching.patches import attribute_patches, characters, escape, patched
from proofer.formats.patching.revision import Draft, Piece
from proofer.formats.patching.tree import Element, Text, lines_of, parse, unescape
from proofer.formats.patching.writer import Writer

_EDGES = ("l", "t", "r", "b")
_FIRST_LETTER = ("wordFirst", "wordStart")
_JUDGEMENTS = ("suspicious", "charConfidence", "isTab")
_LETTER_SPACING = 30  # a run's `spacing` from which it counts as spaced type

# Letters as FineReader writes them when it gives no variants. Reading takes them straight from
# the content, since an element for each would be nine tenths of the work.
_LETTERS = r"<charParams [^<]*+</c[^>]*+>(?:\s*+<c[^<]*+</c[^>]*+>)*+"
_FIELDS = re.compile(
    r'<charParams l="(\d++)" t="(\d++)" r="(\d++)" b="(\d++)"'
    r'(?:[^>]*charConfidence="(\d\d?|100)"|[^>]*suspicious="([1t]))?[^>]*+>([^<]*+)'
)
_SAMPLE = 2**16
_UNKNOWN = 2.0  # a confidence above all others
_coordinate = lru_cache(2**14)(float)  # a page has few, and looking one up is quicker


@dataclass(eq=False, slots=True)
class Glyph:
    """A charParams element, or one character of a run that has none."""

    text: str
    start: int
    end: int
    run: Element
    element: Element | None = None
    rivals: Element | None = None  # the wordRecVariants before it, which `start:end` includes


class _UnusualError(Exception):
    """A line has more than `_quick_row` reads."""


def read(document: Document) -> Document:
    content = document.text
    with suppress(_UnusualError):
        if "RecVariant" in content[:_SAMPLE]:  # spare the parsing
            raise _UnusualError
        root = parse(content, blanks=False, ignored=_LETTERS)
        return layout.assemble(document, _sheets(content, root, _quick_row))
    return layout.assemble(document, _sheets(content, parse(content), _row))


def write(document: Document, content: str, edits: list[Edit]) -> str:
    return AbbyyWriter(document, content, _sheets(content, parse(content), _row), edits).write()


def _sheets(content: str, root: Element, row: Callable[[str, Element], Row]) -> list[Sheet]:
    return [
        Sheet(
            [row(content, line) for line in lines_of(content, page, "line")],
            layout.size_of(page.get("width"), page.get("height")),
        )
        for page in ([root] if root.name == "page" else root.findall("page"))
    ]


def _quick_row(content: str, line: Element) -> Row:
    """What `_row` finds in a line of `_LETTERS`, less what only a writer needs."""
    letters: list[tuple[str, ...]] = []
    fonts: list[str] = []
    for run in line.findall("formatting"):
        letters += _FIELDS.findall(content, run.inner_start, run.inner_end)
        fonts += [_font(run)] * (len(letters) - len(fonts))
        if run.children:
            raise _UnusualError
    if len(letters) != content.count("<c", line.start, line.end):
        raise _UnusualError
    if not letters:
        return Row([])
    *edges, scores, doubts, texts = zip(*letters, strict=True)
    if set(map(len, texts)) != {1}:  # entities and ligatures: one entry for each character
        wholes = [text if len(text) == 1 else _trimmed(unescape(text)) or " " for text in texts]
        if len(texts := tuple("".join(wholes))) > len(wholes):
            owners = [n for n, text in enumerate(wholes) for _ in text]
            *edges, scores, doubts, _ = zip(*[letters[n] for n in owners], strict=True)
            fonts = [fonts[n] for n in owners]
    left, top, right, bottom = [list(map(_coordinate, edge)) for edge in edges]
    confidences = list(map(_letter_confidence, scores, doubts))
    cells = []
    for word in WORD.finditer("".join(texts)):
        own = slice(*word.span())
        box = Box(min(left[own]), min(top[own]), max(right[own]), max(bottom[own]))
        least = min(confidences[own])
        font = fonts[(own.start + own.stop - 1) // 2]
        cells.append(Cell(word[0], box, None if least == _UNKNOWN else least, (), font))
    return Row(cells, _box(line), line.parent)


@cache
def _letter_confidence(score: str, doubt: str) -> float:
    return int(score) / 100 if score else 0.0 if doubt else _UNKNOWN


def _row(content: str, line: Element) -> Row:
    glyphs = list(_glyphs(content, line))
    owners = [glyph for glyph in glyphs for _ in glyph.text]
    words = WORD.finditer("".join(glyph.text for glyph in glyphs))
    cells = [_cell(word[0], owners[word.start() : word.end()]) for word in words]
    return Row(cells, _box(line), line.parent, (line, glyphs), (line.start, line.end))


def _glyphs(content: str, line: Element) -> Iterator[Glyph]:
    runs = line.findall("formatting")
    boxed = any(run.find("charParams") for run in runs)
    for run in runs:
        rivals = None
        for child in run.children:
            if isinstance(child, Text):
                if child.cdata or not boxed or child.value.strip():
                    letters = [child[:3]] if child.cdata else characters(content, child)
                    yield from (Glyph(text, start, end, run) for start, end, text in letters)
            elif child.name == "wordRecVariants":
                rivals = child
            elif child.name == "charParams":
                start = (rivals or child).start
                yield Glyph(_own_text(child) or " ", start, child.end, run, child, rivals)
                rivals = None


def _own_text(element: Element) -> str:
    return _trimmed("".join([child.value for child in element.children if isinstance(child, Text)]))


def _trimmed(text: str) -> str:
    return text if text.isalpha() else "".join(WORD.findall(text))


def _cell(text: str, owners: list[Glyph]) -> Cell:
    elements = [glyph.element for glyph in owners if glyph.element]
    confidences = [value for value in map(_confidence, elements) if value is not None]
    variants = owners[0].rivals.iter("variantText") if owners[0].rivals else ()
    rivals = [Rival(0, len(text), _own_text(variant), 100) for variant in variants]
    for n, glyph in enumerate(owners):
        if glyph.element and glyph.element.elements and len(glyph.text) == 1:
            for variant in glyph.element.iter("charRecVariant"):
                score = number(variant.get("charConfidence")) or 0
                rivals.append(Rival(n, n + 1, _own_text(variant), score))
    return Cell(
        text,
        layout.unite(map(_box, elements)),
        min(confidences, default=None),
        layout.alternatives(text, rivals),
        _font(owners[(len(owners) - 1) // 2].run),
        node=owners,
    )


def _confidence(element: Element) -> float | None:
    confidence = share(number(element.get("charConfidence")), 100)
    return 0.0 if confidence is None and _is_set(element, "suspicious") else confidence


def _font(run: Element) -> str:
    bold, italic, small_caps = (_is_set(run, name) for name in ("bold", "italic", "smallcaps"))
    spaced = (number(run.get("spacing")) or 0) >= _LETTER_SPACING
    return layout.font_name(bold, italic, small_caps, spaced, run.get("ff"))


def _is_set(element: Element, name: str) -> bool:
    return element.get(name) in ("1", "true")


def _box(element: Element) -> Box | None:
    return layout.corners(map(element.attributes.get, _EDGES))


def _edges(box: Box | None) -> dict[str, str | None]:
    return {name: str(round(edge)) for name, edge in zip(_EDGES, box or (), strict=False)}


class AbbyyWriter(Writer):
    """Puts each new word in place of the glyphs that it came from, so letters keep their run."""

    def line(self, draft: Draft) -> str:
        line, glyphs = draft.row.node
        place = {glyph: n for n, glyph in enumerate(glyphs)}
        markup: dict[Glyph, str] = {}
        last = None  # the glyph where the previous word ended
        for before, piece in zip([None, *draft.pieces], draft.pieces, strict=False):
            host = max(piece.host.node[0], last or glyphs[0], key=place.__getitem__)
            for n, (glyph, letters) in enumerate(self._spell(piece)):
                if piece.sources and glyph in place and (not n or place[glyph] > place[host]):
                    host = max(glyph, host, key=place.__getitem__)
                if last and before and not n:
                    gap = self._gap(glyphs[place[last] + 1 : place[host]])
                    markup |= gap or {last: markup[last] + self._space(last, before, piece)}
                markup[host] = markup.get(host, "") + self._letters(piece, glyph, letters, host)
            last = host
        first, final = draft.row.cells[0].node[0], draft.row.cells[-1].node[-1]
        patches = [
            Edit(glyph.start, glyph.end, markup[glyph])
            if glyph in markup
            else Edit(self.lead(glyph.start) if glyph.element else glyph.start, glyph.end, "")
            for glyph in glyphs[place[first] : place[final] + 1]
        ]
        if draft.reshaped:
            patches += attribute_patches(self.content, line, _edges(draft.box))
        return patched(self.content, line.start, line.end, patches)

    def _spell(self, piece: Piece) -> Iterator[tuple[Glyph, range]]:
        """The piece's letters, grouped by the glyph that each came from or was added to."""
        glyph_at = {
            cell.start + n: glyph
            for cell in piece.sources or [piece.cell]
            for n, glyph in enumerate(cell.node)
        }
        owners = [next(iter(glyph_at.values()))]
        if piece.sources:
            owners = [next(glyph_at[origin] for origin in piece.origins if origin in glyph_at)]
        for origin in piece.origins:
            owners.append(glyph_at.get(origin, owners[-1]))
        start = 0
        for glyph, group in groupby(owners[1:]):
            yield glyph, range(start, start := start + len(list(group)))

    def _letters(self, piece: Piece, glyph: Glyph, letters: range, host: Glyph) -> str:
        text = piece.text[letters.start : letters.stop]
        same = text == glyph.text and bool(piece.sources)
        if host.element is None:
            return self.content[glyph.start : glyph.end] if same and glyph is host else escape(text)
        if piece.intact and glyph.element:
            return self.content[glyph.start : glyph.end]
        model = glyph.element or host.element
        box = _box(model) if piece.sources else piece.box
        parts = []
        for n, letter in enumerate([text] if same else text):
            values = self._first_letter(piece, model, letters.start + n == 0)
            if not same:
                values |= _edges(box and layout.divide(box, text, n, n + 1))
                values |= dict.fromkeys(_JUDGEMENTS)
            parts.append(self._copy(model, values, None if same and glyph.element else letter))
        return self.indent(host.start).join(parts)

    def _first_letter(self, piece: Piece, model: Element, first: bool) -> dict[str, str | None]:
        opening: Element | None = piece.cell.node[0].element
        flags = [name for name in _FIRST_LETTER if opening and _is_set(opening, name)]
        return {name: "1" if first else "0" for name in flags if _is_set(model, name) != first}

    def _gap(self, between: list[Glyph]) -> dict[Glyph, str]:
        """The first run of spaces among these glyphs, as it stands."""
        runs = (list(run) for blank, run in groupby(between, lambda g: g.text.isspace()) if blank)
        return {glyph: self.content[glyph.start : glyph.end] for glyph in next(runs, [])}

    def _space(self, host: Glyph, left: Piece, right: Piece) -> str:
        if host.element is None:
            return " "
        box = _box(host.element)
        if box and left.box:
            end = max(left.box.right, right.box.left if right.box else 0)
            box = box._replace(left=left.box.right, right=end)
        values = {**dict.fromkeys(host.element.attributes), **_edges(box)}
        return self.indent(host.start) + self._copy(host.element, values, " ")

    def _copy(self, model: Element, values: dict[str, str | None], text: str | None) -> str:
        patches = attribute_patches(self.content, model, values)
        if text is not None:
            patches.append(Edit(model.inner_start, model.inner_end, escape(text)))
        return patched(self.content, model.start, model.end, patches)
