"""Between a file's coordinates and the pixels of its scan, which may be a smaller copy."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from operator import attrgetter

from PIL import Image

from proofer.document import Box, Document, Line
from proofer.errors import ProoferError
from proofer.formats.compression import unpacked

Size = tuple[float, float]

_ALTO_UNIT = re.compile(rb"MeasurementUnit>\s*(mm10|inch1200)")
_PER_INCH = {b"mm10": 254, b"inch1200": 1200}


def page_of(document: Document, offset: int) -> int:
    return max(0, bisect_right(document.pages, offset, key=attrgetter("start")) - 1)


def lines_of(document: Document, number: int) -> Sequence[Line]:
    page = document.pages[number]
    first, last = (bisect_left(document.lines, at, key=attrgetter("start")) for at in page[:2])
    return document.lines[first:last]


def has_own_boxes(lines: Sequence[Line]) -> list[bool]:
    """For each line of a page: whether its box is there, and is not that of a whole region."""
    boxes = [line.box for line in lines]
    return [box is not None and boxes.count(box) == 1 for box in boxes]


def measure(document: Document, number: int, image: Image.Image) -> Size:
    """The size of a page in its file's units. Most files state it."""
    if size := document.pages[number].size:
        return size
    unit = document.format == "alto" and _ALTO_UNIT.search(unpacked(document.source), 0, 8192)
    if not unit:
        width, height = image.info["full_size"]
        return width, height
    if "dpi" not in image.info:
        raise ProoferError(
            f"No scan: {document.path.name} measures in {unit[1].decode()} with no page size, "
            "and its image states no resolution."
        )
    across, down = (_PER_INCH[unit[1]] / dpi for dpi in image.info["dpi"])
    return image.width * across, image.height * down


def to_pixels(box: Box, size: Size, image: Image.Image) -> Box:
    rise = size[1] if box.top < 0 and box.bottom <= 0 else 0  # counted from the bottom edge
    return _scaled(box._replace(top=box.top + rise, bottom=box.bottom + rise), size, image.size)


def from_pixels(box: Box, size: Size, image: Image.Image) -> Box:
    return _scaled(box, image.size, size)


def clipped(box: Box, image: Image.Image) -> Box | None:
    """The part of a box that is on the image, if that is large enough to hold print."""
    left, top = max(0, box.left), max(0, box.top)
    right, bottom = min(image.width, box.right), min(image.height, box.bottom)
    return Box(left, top, right, bottom) if right - left >= 3 and bottom - top >= 5 else None


def _scaled(box: Box, old: Size, new: Size) -> Box:
    across, down = new[0] / old[0], new[1] / old[1]
    return Box(box.left * across, box.top * down, box.right * across, box.bottom * down)
