"""Cutting a line out of its page's scan, with the place of a word in it."""

import math
import threading
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple, TypeVar

from PIL import Image, ImageDraw

from proofer.document import Box, Document, Line, Word
from proofer.errors import ProoferError
from proofer.formats import layout
from proofer.scans import pixels
from proofer.scans.coordinates import measure, page_of, to_pixels
from proofer.scans.images import find_image, is_line_file

MARGIN = 0.15  # around a line, as a share of its height
MARK = (230, 90, 0)
_Stretch = TypeVar("_Stretch", Line, Word)


class Crop(NamedTuple):
    image: Image.Image
    word: Box  # in the image's pixels


class Scans:
    """The crops of a book. Any thread may ask; recent pages and crops are kept in memory."""

    def __init__(self, images: Path | None = None) -> None:
        self.images = images
        self._loading = threading.Lock()
        self._page = lru_cache(maxsize=4)(pixels.load)
        self.crop = lru_cache(maxsize=64)(self._crop)

    def _crop(self, document: Document, start: int, end: int) -> Crop:
        """The line of `start:end`. Where that runs on to the next line, the two side by side."""
        lines = _touching(document.lines, start, end)[:2] or [Line(0, len(document.text.rstrip()))]
        parts = [self.line(document, line, start, end) for line in lines]
        if len(parts) == 1:
            return parts[0]
        if layout.runs_right_to_left(document.text[start:end]):
            parts.reverse()
        left, right = parts
        height = max(left.image.height, right.image.height)
        both = Image.new("RGB", (left.image.width + right.image.width, height), "white")
        both.paste(left.image, (0, (height - left.image.height) // 2))
        both.paste(right.image, (left.image.width, (height - right.image.height) // 2))
        return Crop(both, Box(left.word.left, 0, left.image.width + right.word.right, height))

    def page(self, document: Document, number: int) -> Image.Image:
        frame = find_image(document, number, self.images)
        if frame is None:
            raise ProoferError(f"No scan found for {document.path.name}; --images names a folder.")
        with self._loading:
            return self._page(frame, document.pages[number].size)

    def in_pixels(self, document: Document, number: int, box: Box) -> Box:
        """Where a box of the file lies in the image that `page` gives."""
        page = self.page(document, number)
        return to_pixels(box, measure(document, number, page), page)

    def boxes(self, document: Document, start: int, end: int) -> list[tuple[Box, Box]]:
        """The lines that `start:end` touches on its first page, and its part of each, in pixels."""
        lines, number = _touching(document.lines, start, end), page_of(document, start)
        on_page = (line for line in lines if line.box and page_of(document, line.start) == number)
        return [self._boxes(document, line, start, end) for line in on_page]

    def _boxes(self, document: Document, line: Line, start: int, end: int) -> tuple[Box, Box]:
        number = page_of(document, line.start)
        page = self.page(document, number)
        size = measure(document, number, page)
        box = to_pixels(line.box, size, page) if line.box else Box(0, 0, *page.size)
        word = layout.unite(each.box for each in _touching(document.words, start, end, line))
        word = word and to_pixels(word, size, page)
        # A line that was found in the scan anew may still have its words' wrong boxes.
        if not word or word.bottom < box.top or word.top > box.bottom:
            word = _estimate(document, line, box, start, end)
        return layout.unite([box, word]) or box, word

    def line(self, document: Document, line: Line, start: int, end: int) -> Crop:
        """One line at full resolution, and where `start:end` stands in it."""
        if line.box is None and not is_line_file(document):
            raise ProoferError("No scan: the file gives no coordinates for this line.")
        page = self.page(document, page_of(document, line.start))
        box, word = self._boxes(document, line, start, end)
        pad = MARGIN * (box.bottom - box.top)
        left, top = (max(0, math.floor(edge - pad)) for edge in box[:2])
        right = min(page.width, math.ceil(box.right + pad))
        bottom = min(page.height, math.ceil(box.bottom + pad))
        if left >= right or top >= bottom:
            raise ProoferError("No scan: this line lies outside the image.")
        word = Box(word.left - left, word.top - top, word.right - left, word.bottom - top)
        return Crop(page.crop((left, top, right, bottom)), word)


def marked(crop: Crop) -> Image.Image:
    """The crop with its word tinted and underlined, which hides none of the print."""
    image = crop.image.convert("RGB")
    draw = ImageDraw.Draw(image, "RGBA")
    rule = max(2, image.height // 20)
    left, right = sorted((crop.word.left - rule, crop.word.right + rule))
    draw.rectangle((left, 0, right, image.height), fill=(255, 190, 0, 56))
    draw.rectangle((left, image.height - rule, right, image.height), fill=MARK)
    return image


def window(crop: Crop, width: int, height: int) -> Crop:
    """The crop scaled for a panel of this size, and cut to the part around its word.

    The line fills the height, unless the word would then be too wide.
    """
    image, word = crop
    fits = width / max(1, word.right - word.left + image.height / 4)
    scale = min(height / image.height, fits)
    seen = min(image.width, width / scale)
    left = max(0, min((word.left + word.right - seen) / 2, image.width - seen))
    size = max(1, round(seen * scale)), max(1, round(image.height * scale))
    area = left, 0, min(image.width, left + seen), image.height
    view = image.convert("RGB").resize(size, Image.Resampling.LANCZOS, area)
    return Crop(view, Box((word.left - left) * scale, 0, (word.right - left) * scale, size[1]))


def _touching(
    stretches: Sequence[_Stretch], start: int, end: int, within: Line | None = None
) -> Sequence[_Stretch]:
    """The lines or words that have part of `start:end`. An empty span gets its neighbour."""
    if within:
        start, end = max(start, within.start), min(end, within.end)
    first = bisect_left(stretches, start + (start < end), key=attrgetter("end"))
    last = bisect_left(stretches, max(end, start + 1), key=attrgetter("start"))
    return stretches[first:last] if within else stretches[first : max(last, first + 1)]


def _estimate(document: Document, line: Line, box: Box, start: int, end: int) -> Box:
    text = document.text[line.start : line.end] or " "
    first, last = (max(0, min(offset - line.start, len(text))) for offset in (start, end))
    return layout.divide(box, text, first, last)
