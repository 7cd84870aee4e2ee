"""Makes the font of a PDF's invisible text: python -m benchmarks.make_blank_font

It needs fontTools, which proofer itself does not.
"""

from pathlib import Path

from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

from proofer.editions import pdf

ADVANCE, ASCENT, DESCENT = 500, 800, -200


def main() -> None:
    # Some readers size a selection by the outline, so there is one, of no area.
    pen = TTGlyphPen(None)
    pen.moveTo((0, DESCENT))
    pen.lineTo((ADVANCE, ASCENT))
    pen.closePath()
    glyphs = dict.fromkeys([".notdef", "blank"], pen.glyph())
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(" "): "blank"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (ADVANCE, 0)))
    font.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT)
    font.setupNameTable({"familyName": "GlyphLessFont", "styleName": "Regular"})
    font.setupOS2(fsType=0)
    font.setupPost()
    font.save(Path(pdf.__file__).with_name("blank.ttf"))


if __name__ == "__main__":
    main()
