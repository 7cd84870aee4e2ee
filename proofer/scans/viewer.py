"""A whole page of a scan, with the cursor's line and word marked on it."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageDraw

from proofer.document import Box, Document, Line, Word
from proofer.formats import layout
from proofer.scans.coordinates import lines_of, page_of
from proofer.scans.crops import MARK, Scans

GAP = (200, 20, 20)


class Spot(NamedTuple):
    """A span of a document's original text."""

    document: Document
    start: int
    end: int
    gaps: Sequence[tuple[int, Box]] = ()  # the offsets and boxes of lines that its page lacks

    @property
    def page(self) -> int:
        return page_of(self.document, self.start)


class MarkedPage(NamedTuple):
    """The boxes are in the image's pixels. A word that is broken has two, on two lines."""

    image: Image.Image
    text: Box  # around all its lines
    lines: list[Box]
    words: list[Box]
    gaps: list[Box]


def marked_page(scans: Scans, spot: Spot) -> MarkedPage:
    document, number = spot.document, spot.page
    gaps = [scans.in_pixels(document, number, box) for _, box in spot.gaps]
    boxes = scans.boxes(document, spot.start, spot.end)
    for (offset, _), box in reversed([*zip(spot.gaps, gaps, strict=True)]):
        if offset == spot.start == spot.end:  # the cursor is on the gap itself
            boxes = [(box, box)]
    lines, words = [line for line, _ in boxes], [word for _, word in boxes]
    image = scans.page(document, number)
    text = layout.unite(line.box for line in lines_of(document, number))
    text = scans.in_pixels(document, number, text) if text else Box(0, 0, *image.size)
    return MarkedPage(image, text, lines, words, gaps)


def offset_at(scans: Scans, spot: Spot, x: float, y: float) -> int | None:
    """Where the text is that stands nearest to a pixel of the spot's page."""
    document, number = spot.document, spot.page

    def distance(box: Box) -> float:
        left, top, right, bottom = scans.in_pixels(document, number, box)
        return max(0, left - x, x - right) + 4 * max(0, top - y, y - bottom)

    start, end = document.pages[number][:2]
    words = [word for word in document.words if word.box and start <= word.start < end]
    stretches: Sequence[Word | Line] = words or lines_of(document, number)
    places = [*spot.gaps, *((each.start, each.box) for each in stretches if each.box)]
    return min(places, key=lambda place: distance(place[1]))[0] if places else None


def view(page: MarkedPage, width: int, height: int, zoom: float) -> Image.Image:
    """The page for a panel of this size: whole at a `zoom` of 1, and else around the word."""
    image = page.image
    scale = zoom * min(width / image.width, height / image.height)
    across, down = min(image.width, width / scale), min(image.height, height / scale)
    line, word = (page.lines[0], page.words[0]) if page.lines else (page.text, page.text)
    # The most that fits is kept in the middle, so that the view moves as seldom as it can.
    middle = next((box for box in (page.text, line) if box.right - box.left <= across), word)
    left = max(0, min((middle.left + middle.right - across) / 2, image.width - across))
    top = max(0, min((word.top + word.bottom - down) / 2, image.height - down))
    part = image.crop((round(left), round(top), round(left + across), round(top + down)))
    size = max(1, int(across * scale)), max(1, int(down * scale))
    shown = part.convert("L").resize(size, Image.Resampling.LANCZOS, reducing_gap=2).convert("RGB")

    def placed(box: Box) -> tuple[float, float, float, float]:
        x = sorted((edge - left) * scale for edge in (box.left, box.right))
        y = sorted((edge - top) * scale for edge in (box.top, box.bottom))
        return x[0] - 2, y[0] - 2, x[1] + 2, y[1] + 2

    draw = ImageDraw.Draw(shown, "RGBA")
    for box in page.lines:
        draw.rectangle(placed(box), fill=(255, 190, 0, 48))
    for boxes, colour in ((page.gaps, GAP), (page.words, MARK)):
        for box in boxes:
            draw.rectangle(placed(box), outline=colour, width=2)
    return shown
