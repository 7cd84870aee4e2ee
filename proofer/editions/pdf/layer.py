"""Invisible text in any script.

Its font has one blank glyph. Each character of the book gets a code that shows that glyph, and a
table in the font tells a reader which character each code is.
"""

from collections.abc import Iterator, Sequence
from importlib.resources import files
from itertools import groupby
from typing import Any, NamedTuple
from unicodedata import bidirectional

from pypdf import PageObject, PdfWriter, Transformation

from proofer.editions.pdf.objects import FONT, add, pdf_object, stream
from proofer.editions.pdf.words import Placed
from proofer.formats.layout import runs_right_to_left, unite

Point = tuple[float, float]

_NAME = "/GlyphLessFont"  # as Tesseract calls its own, which other programs look for
_ADVANCE, _ASCENT, _DESCENT = 0.5, 0.8, 0.2  # of the glyph in blank.ttf, in ems
_MOST_CODES = 0xFFFF
_TO_UNICODE = """\
/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
{}
endcmap CMapName currentdict /CMap defineresource pop end end
"""


class Placement(NamedTuple):
    """A page as it is shown, cropped and turned, and the way from that to its own space."""

    width: float
    height: float
    matrix: tuple[float, ...]


def placement(page: PageObject) -> Placement:
    (left, right), (bottom, top) = (
        (max(min(crop), min(media)), min(max(crop), max(media)))
        for crop, media in (
            (list(map(float, page.cropbox[axis::2])), list(map(float, page.mediabox[axis::2])))
            for axis in (0, 1)
        )
    )
    turns = page.rotation // 90 % 4
    size = (top - bottom, right - left) if turns % 2 else (right - left, top - bottom)
    matrix = [
        (1, 0, 0, 1, left, bottom),
        (0, 1, -1, 0, right, bottom),
        (-1, 0, 0, -1, right, top),
        (0, -1, 1, 0, left, top),
    ][turns]
    return Placement(*size, matrix)


class TextLayer:
    def __init__(self) -> None:
        self._codes = {" ": "0001"}
        self._font: Any = None

    def operators(
        self, lines: list[list[Placed]], page: Placement, taken: Sequence[Point]
    ) -> bytes:
        """The lines, less those that hold one of the points where the page has visible text."""
        to_shown = _inverse(page.matrix)
        points = [(x / page.width, 1 - y / page.height) for x, y in map(to_shown.apply_on, taken)]
        parts = [f"q {' '.join(f'{n:.3f}' for n in page.matrix)} cm BT 3 Tr"]
        for line in lines:
            box = unite(word.box for word in line)
            assert box
            slack = (box.bottom - box.top) / 4
            if not any(
                box.left - slack <= x <= box.right and box.top + slack <= y <= box.bottom + slack
                for x, y in points
            ):
                parts += self._line(line, page)
        return "\n".join([*parts, "ET Q\n"]).encode()

    def _line(self, line: list[Placed], page: Placement) -> Iterator[str]:
        """Words share a baseline, so that readers see a line, unless the scan is skewed."""
        top, bottom = min(w.box.top for w in line), max(w.box.bottom for w in line)
        tallest = max(word.box.bottom - word.box.top for word in line)
        is_skewed = bottom - top > 1.5 * tallest
        height = tallest if is_skewed else bottom - top
        size = max(1, height * page.height)
        yield f"{FONT} {size:.2f} Tf"
        # A PDF holds letters from left to right, and readers put them back in the order of speech.
        if runs_right_to_left("".join(word.text for word in line)):
            line = sorted(line, key=lambda word: word.box.left)
        for word, following in zip(line, [*line[1:], None], strict=True):
            left, right = word.box.left * page.width, word.box.right * page.width
            if following and following.box.left > word.box.left:  # or readers run the two together
                right = max(
                    (left + right) / 2, min(right, following.box.left * page.width - size / 5)
                )
            foot = (word.box.top + word.box.bottom + height) / 2 if is_skewed else bottom
            baseline = (1 - foot) * page.height + _DESCENT * size
            yield f"1 0 0 1 {left:.2f} {baseline:.2f} Tm"
            stretch = max(1, 100 * (right - left) / (len(word.text) * _ADVANCE * size))
            text = _as_seen(word.text) + " " * bool(following)
            yield f"{stretch:.2f} Tz <{self._coded(text)}> Tj"

    def _coded(self, text: str) -> str:
        for char in text:
            if char not in self._codes:
                self._codes[char] = f"{min(len(self._codes) + 1, _MOST_CODES):04X}"
        return "".join(map(self._codes.__getitem__, text))

    def font(self, writer: PdfWriter) -> Any:
        """A reference to the font, which `finish` fills in."""
        self._font = self._font or add(writer, {})
        return self._font

    def finish(self) -> None:
        if self._font is None:
            return
        writer, program = self._font.pdf, files(__package__).joinpath("blank.ttf").read_bytes()
        pairs = [
            f"<{code}> <{char.encode('utf-16-be', 'replace').hex()}>"
            for char, code in self._codes.items()
        ]
        blocks = (pairs[start : start + 100] for start in range(0, len(pairs), 100))
        table = "\n".join(f"{len(own)} beginbfchar {' '.join(own)} endbfchar" for own in blocks)
        width, ascent, descent = (round(1000 * n) for n in (_ADVANCE, _ASCENT, -_DESCENT))
        descriptor = {
            "/Type": "/FontDescriptor",
            "/FontName": _NAME,
            "/Flags": 5,  # of fixed pitch, and with signs of its own
            "/FontBBox": [0, descent, width, ascent],
            "/ItalicAngle": 0,
            "/Ascent": ascent,
            "/Descent": descent,
            "/CapHeight": ascent,
            "/StemV": 80,
            "/FontFile2": add(writer, stream(program, {"/Length1": len(program)})),
        }
        glyphs = {
            "/Type": "/Font",
            "/Subtype": "/CIDFontType2",
            "/BaseFont": _NAME,
            "/CIDSystemInfo": {"/Registry": "Adobe", "/Ordering": "Identity", "/Supplement": 0},
            "/FontDescriptor": add(writer, descriptor),
            "/DW": width,
            "/W": [1, [width // 4]],  # a space fits any gap
            "/CIDToGIDMap": add(writer, stream(b"\0\1" * (len(pairs) + 1))),
        }
        font = {
            "/Type": "/Font",
            "/Subtype": "/Type0",
            "/BaseFont": _NAME,
            "/Encoding": "/Identity-H",
            "/DescendantFonts": [add(writer, glyphs)],
            "/ToUnicode": add(writer, stream(_TO_UNICODE.format(table).encode())),
        }
        self._font.get_object().update(pdf_object(font))


def _inverse(matrix: Sequence[float]) -> Transformation:
    """Of a turn and a shift."""
    a, b, c, d, x, y = matrix
    return Transformation((1, 0, 0, 1, -x, -y)).transform(Transformation((a, c, b, d, 0, 0)))


def _as_seen(word: str) -> str:
    """A right-to-left word from left to right. The numbers in it keep their direction."""
    if not runs_right_to_left(word):
        return word
    runs = groupby(word, lambda char: bidirectional(char) in ("L", "EN", "AN"))
    return "".join(reversed(["".join(run)[:: 1 if keeps else -1] for keeps, run in runs]))
