"""Prints text, wears the print out and has Tesseract read it: real OCR errors with known truth.

Needs Tesseract and the fonts of Debian's fonts-urw-base35.
"""

import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from proofer.scans import tesseract

FACES = ("C059-Roman.otf", "NimbusRoman-Regular.otf", "P052-Roman.otf", "URWBookman-Light.otf")
OVERSAMPLING = 3


class Wear(NamedTuple):
    """How bad the scan is. Lengths are in its pixels."""

    size: int = 22  # of the em
    blur: float = 0.9
    noise: float = 14.0  # grey levels, of 255
    ink: float = 150.0  # greys darker than this turn black: high clogs letters, low breaks them
    blotch: float = 14.0  # how much `ink` varies over the page


class Flaw(NamedTuple):
    """Damage that some of the printer's pieces of type for one letter share."""

    letter: str
    share: float
    area: tuple[float, float, float, float]  # in ems, from the letter's origin on the baseline
    grey: int  # 255 for a piece broken off, 0 for a clot of ink


def paginate(text: str, width: int = 84, height: int = 36) -> Iterator[list[str]]:
    lines = [
        part
        for line in text.splitlines()
        for part in textwrap.wrap(line, width, break_on_hyphens=False)
    ]
    for first in range(0, len(lines), height):
        yield lines[first : first + height]


def print_page(
    lines: Sequence[str], face: str, size: int, flaws: Sequence[Flaw] = (), seed: int = 0
) -> Image.Image:
    """The lines in type, `OVERSAMPLING` times as large as their scan will be."""
    random = np.random.default_rng(seed)
    em = size * OVERSAMPLING
    font = ImageFont.truetype(face, em, layout_engine=ImageFont.Layout.BASIC)
    width = max(font.getlength(line) for line in lines)
    page = Image.new("L", (round(width + 4 * em), round((len(lines) * 1.4 + 4) * em)), 255)
    draw = ImageDraw.Draw(page)
    for row, line in enumerate(lines):
        baseline = (3 + row * 1.4) * em
        draw.text((2 * em, baseline), line, font=font, fill=0, anchor="ls")
        for flaw in flaws:
            for column, letter in enumerate(line):
                if letter == flaw.letter and random.random() < flaw.share:
                    origin = np.tile([2 * em + font.getlength(line[:column]), baseline], 2)
                    draw.rectangle(list(origin + np.multiply(flaw.area, em)), fill=flaw.grey)
    return page


def degrade(page: Image.Image, wear: Wear, seed: int) -> Image.Image:
    """A black-and-white scan of `page`: askew, blurred, grainy and unevenly inked."""
    random = np.random.default_rng(seed)
    page = page.rotate(random.uniform(-0.3, 0.3), fillcolor=255).reduce(OVERSAMPLING)
    grey = np.asarray(page.filter(ImageFilter.GaussianBlur(wear.blur)))
    patches = Image.fromarray(random.normal(wear.ink, wear.blotch, (14, 10)).astype(np.float32))
    ink = np.asarray(patches.resize(page.size, Image.Resampling.BICUBIC))
    return Image.fromarray(grey + random.normal(0, wear.noise, grey.shape) >= ink)


def recognise(scan: Path, language: str, choices: bool = True) -> bytes:
    """Tesseract's hOCR, with the rivals of each character if `choices`."""
    options = "--psm", "6", "-c", f"lstm_choice_mode={2 * choices}", "-c", "tessedit_do_invert=0"
    hocr = tesseract.recognise(scan.read_bytes(), tesseract.MODELS[language], *options)
    return re.sub(rb'image "[^"]*"', f'image "{scan.name}"'.encode(), hocr, count=1)


def render_set(text: str, language: str, folder: Path, seed: int = 0) -> None:
    """Fill `folder` with `<page>.png`, `<page>.ocr.hocr` and `<page>.gt.txt` for `text`.

    The typeface and the wear change from page to page. Pages that are there already are kept.
    """
    folder.mkdir(parents=True, exist_ok=True)
    for number, lines in enumerate(paginate(text), 1):
        scan = folder / f"{number:03}.png"
        if scan.with_suffix(".gt.txt").exists():
            continue
        random = np.random.default_rng([seed, number])
        ink = random.choice([158, 198]) + random.uniform(-5, 5)
        wear = Wear(size=int(random.integers(20, 23)), blur=1.1, noise=8, ink=ink, blotch=7)
        page = print_page(lines, FACES[number % len(FACES)], wear.size)
        degrade(page, wear, seed + number).save(scan)
        scan.with_suffix(".ocr.hocr").write_bytes(recognise(scan, language))
        scan.with_suffix(".gt.txt").write_text("\n".join(lines) + "\n", "utf-8")
