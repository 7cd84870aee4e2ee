"""A crop as Braille patterns, for terminals with no graphics: eight square dots to a cell."""

from typing import NamedTuple

from PIL import ImageOps

from proofer.scans.crops import MARGIN, Crop, window

ROWS = 6  # a line any taller would leave too little room for its neighbouring words
_DOTS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))


class Dots(NamedTuple):
    rows: list[str]
    start: int  # the columns of the word
    end: int


def as_dots(crop: Crop, columns: int, rows: int) -> Dots:
    width, height = crop.image.size
    margin = max(0, int(height * MARGIN / (1 + 2 * MARGIN)) - 1)
    tight = Crop(crop.image.crop((0, margin, width, height - margin)), crop.word)
    view, word = window(tight, 2 * columns, 4 * min(rows, ROWS))
    grey = ImageOps.autocontrast(view.convert("L"), cutoff=2)
    cells = [[0x2800] * ((grey.width + 1) // 2) for _ in range((grey.height + 3) // 4)]
    for index, level in enumerate(grey.tobytes()):
        if level < 150:  # above mid-grey, so that hairlines survive the shrinking
            y, x = divmod(index, grey.width)
            cells[y // 4][x // 2] |= _DOTS[y % 4][x % 2]
    lines = ["".join(map(chr, row)).replace("\u2800", " ") for row in cells]
    return Dots(lines, max(0, int(word.left) // 2), max(0, int(word.right) // 2 + 1))
