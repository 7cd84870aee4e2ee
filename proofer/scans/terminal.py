"""Images in a terminal: asking which protocol it has, and speaking Sixel or Kitty's."""

import base64
import os
import re
import struct
import sys
import time
from typing import NamedTuple

from PIL import Image

from proofer.scans.pixels import as_png

ROWS = 3  # the height of a line: large enough to see the strokes, small enough for context
PATIENCE = 2.0  # seconds; an answer that came after the app started would be taken for keys

# Kitty's graphics, the size of a cell, the largest Sixel image, and last the attributes, which
# every terminal reports.
_QUESTIONS = "\x1b_Gi=1,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b[16t\x1b[?2;4;0S\x1b[c"
_ATTRIBUTES = re.compile(r"\x1b\[\?([0-9;]*)c")
_LIMIT = re.compile(r"\x1b\[\?2;0;([1-9][0-9]*);([1-9][0-9]*)S")
_CELL = re.compile(r"\x1b\[6;([1-9][0-9]*);([1-9][0-9]*)t")


class Graphics(NamedTuple):
    protocol: str  # sixel or kitty
    cell_width: int = 10
    cell_height: int = 20
    limit: tuple[int, int] = (4096, 4096)  # pixels; xterm draws nothing of a larger image

    def room(self, columns: int, rows: int) -> tuple[int, int]:
        """The largest image for so many cells. Sixels come in bands of six rows."""
        width = min(max(1, columns) * self.cell_width, self.limit[0])
        return width, max(6, min(rows * self.cell_height, self.limit[1]) // 6 * 6)

    def draw(self, image: Image.Image, x: int, y: int, number: int) -> str:
        """The escapes that paint an image from the cell at `x`, `y`, in place of image `number`."""
        picture = _sixels(image) if self.protocol == "sixel" else _kitty(image, number)
        return f"\x1b7\x1b[{y + 1};{x + 1}H{picture}\x1b8"

    def erase(self, number: int) -> str:
        """Sixels go when text is written over them, but Kitty's images lie on a layer above."""
        return f"\x1b_Ga=d,d=I,i={number},q=2\x1b\\" if self.protocol == "kitty" else ""

    def cells(self, image: Image.Image) -> tuple[int, int]:
        return -(-image.width // self.cell_width), -(-image.height // self.cell_height)


def detect() -> Graphics | None:
    """What this terminal can draw. PROOFER_GRAPHICS=sixel, kitty or cells overrides its answer."""
    chosen = os.environ.get("PROOFER_GRAPHICS")
    # A multiplexer answers for itself, whatever the terminal around it can do.
    multiplexed = os.environ.get("TERM", "").startswith(("tmux", "screen")) or "TMUX" in os.environ
    if chosen == "cells" or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return None
    answers = "" if multiplexed else _ask()
    attributes = _ATTRIBUTES.search(answers)
    if chosen not in ("sixel", "kitty"):
        sixel = attributes and "4" in attributes[1].split(";")[1:]
        chosen = "sixel" if sixel else "kitty" if "_Gi=1;OK" in answers else None
    cell = _CELL.search(answers)
    if not chosen:
        return None
    size = (int(cell[2]), int(cell[1])) if cell else _cell_from_driver()
    graphics = Graphics(chosen, *size) if size else Graphics(chosen)
    limit = chosen == "sixel" and _LIMIT.search(answers)
    return graphics._replace(limit=(int(limit[1]), int(limit[2]))) if limit else graphics


def _cell_from_driver() -> tuple[int, int] | None:
    """The size of a cell, which xterm by default tells only its device."""
    if sys.platform == "win32":
        return None
    import fcntl
    import termios

    window = fcntl.ioctl(sys.stdout, termios.TIOCGWINSZ, bytes(8))
    rows, columns, width, height = struct.unpack("4H", window)
    return (width // columns, height // rows) if 0 < columns < width and 0 < rows < height else None


def _ask() -> str:
    if sys.platform == "win32":
        return ""
    import select
    import termios
    import tty

    keyboard = sys.stdin.fileno()
    mode = termios.tcgetattr(keyboard)
    answers, deadline = "", time.monotonic() + PATIENCE
    try:
        tty.setcbreak(keyboard)
        # A terminal that does not know Kitty's question prints it, so the line is wiped.
        print(_QUESTIONS, end="\r\x1b[K", flush=True)
        while not _ATTRIBUTES.search(answers) and (left := deadline - time.monotonic()) > 0:
            if select.select([keyboard], [], [], left)[0]:
                answers += os.read(keyboard, 256).decode("latin-1")
    finally:
        termios.tcsetattr(keyboard, termios.TCSANOW, mode)
    return answers


def _sixels(image: Image.Image) -> str:
    import numpy as np

    indexed = image.quantize(16, Image.Quantize.FASTOCTREE)
    palette = np.reshape(indexed.getpalette() or [], (-1, 3))[:16] * 100 // 255
    colours = "".join(f"#{n};2;{r};{g};{b}" for n, (r, g, b) in enumerate(palette))
    pixels = np.asarray(indexed)
    bands = []
    for top in range(0, image.height, 6):
        band = pixels[top : top + 6]
        passes = []
        for colour in np.unique(band):
            columns = np.packbits(band == colour, axis=0, bitorder="little")[0] + ord("?")
            passes.append(f"#{colour}{columns.tobytes().decode().rstrip('?')}")
        bands.append("$".join(passes))
    body = re.sub(r"([?-~])\1{3,}", lambda run: f"!{len(run[0])}{run[1]}", "-".join(bands))
    return f'\x1bP0;1;0q"1;1;{image.width};{image.height}{colours}{body}\x1b\\'


def _kitty(image: Image.Image, number: int) -> str:
    data = base64.b64encode(as_png(image)).decode()
    head = f"a=T,f=100,i={number},p=1,C=1,"
    return "".join(
        f"\x1b_G{'' if at else head}q=2,m={int(at + 4096 < len(data))};{data[at : at + 4096]}\x1b\\"
        for at in range(0, len(data), 4096)
    )
