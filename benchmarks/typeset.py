"""Sets words of known class as degraded line images, for training and testing Calamari.

Needs the fonts of Debian's fonts-dejavu.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache

import numpy as np
import regex
from PIL import Image, ImageDraw, ImageFilter, ImageFont

Styled = tuple[str, str]  # a word and its class

SIZE = 30  # pixels to the em: 7-point type at 300 dpi
COLUMN = 42  # characters to the line
FACES = {
    "regular": "DejaVuSerif.ttf",
    "bold": "DejaVuSerif-Bold.ttf",
    "italic": "DejaVuSerif-Italic.ttf",
    "small-caps": "DejaVuSerif.ttf",
    "spaced": "DejaVuSerif-Italic.ttf",
}


def wrap(paragraph: Iterable[Styled]) -> Iterator[list[Styled]]:
    line: list[Styled] = []
    for word in paragraph:
        if line and sum(len(text) + 1 for text, _ in line) + len(word[0]) > COLUMN:
            yield line
            line = []
        line.append(word)
    yield line


@cache
def face(font: str) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FACES[font], round(SIZE * (0.76 if font == "small-caps" else 1)))


def render(line: Sequence[Styled], seed: int) -> Image.Image:
    """The line with uneven word spaces, then blurred, speckled and binarised like a scan."""
    random = np.random.default_rng(seed)
    image = Image.new("L", (SIZE * 2 * COLUMN, SIZE * 2), 255)
    draw = ImageDraw.Draw(image)
    space = SIZE * random.uniform(0.3, 0.55)
    x = 8.0
    for text, font in line:
        printed = text.upper() if font == "small-caps" else text
        for piece in regex.findall(r"\X", printed) if font == "spaced" else [printed]:
            draw.text((x, SIZE * 1.35), piece, font=face(font), fill=0, anchor="ls")
            x += face(font).getlength(piece) + (SIZE * 0.17 if font == "spaced" else 0)
        x += space
    image = image.crop((0, 0, round(x), image.height))
    image = image.rotate(random.uniform(-0.3, 0.3), Image.Resampling.BILINEAR, fillcolor=255)
    grey = np.asarray(image.filter(ImageFilter.GaussianBlur(random.uniform(0.6, 1.1))))
    inked = grey + random.normal(0, 18, grey.shape) < random.uniform(135, 180)
    return Image.fromarray(np.where(inked, 0, 255).astype(np.uint8))
