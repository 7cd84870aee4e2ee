"""Small pages in Pillow's own typeface, with hOCR that says what a test wants it to."""

from html import escape

import pytest
from PIL import Image, ImageDraw, ImageFont

FONT = ImageFont.load_default(28)
MILL = [
    "The miller walked down to the river,",
    "and counted every sack of the wheat",
    "before the evening bell was rung at home.",
]
FERRY = [
    "A ferry leaves the harbour each morning",
    "when the weather permits of the crossing,",
    "and returns with letters in the afternoon.",
]
RUSSIAN = ["Мельник спустился к самой реке утром", "и сосчитал каждый мешок своей пшеницы"]


def cyrillic_font():
    try:
        return ImageFont.truetype("C059-Roman.otf", 28)
    except OSError:
        pytest.skip("the fonts of fonts-urw-base35 are absent")


def printed(lines, path=None, font=FONT):
    page = Image.new("L", (700, 80 + 44 * len(lines)), 255)
    for row, line in enumerate(lines):
        ImageDraw.Draw(page).text((40, 40 + 44 * row), line, font=font)
    if path:
        path.parent.mkdir(parents=True, exist_ok=True)
        page.save(path)
    return page


def hocr_page(lines, image="", confidence=50):
    """`lines` has None for one that the OCR dropped. A line's box is as long as its text."""
    spans = []
    for row, line in enumerate(lines):
        if line:
            box = f"bbox 40 {42 + 44 * row} {40 + round(FONT.getlength(line))} {75 + 44 * row}"
            word = f"<span class='ocrx_word' title='x_wconf {confidence}'>{{}}</span>"
            words = " ".join(word.format(escape(each)) for each in line.split())
            spans.append(f"<span class='ocr_line' title='{box}'>{words}</span>")
    title = f'image "{image}"; bbox 0 0 700 {80 + 44 * len(lines)}'
    return f"<div class='ocr_page' title='{title}'>{''.join(spans)}</div>"
