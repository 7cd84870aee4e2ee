"""Print that the OCR passed over: the ends of its lines, and whole lines."""

from collections.abc import Sequence

from proofer.document import Box

_COVERED = 0.3  # of a printed line's area: with more under the OCR's boxes, it was not dropped


def extended(boxes: Sequence[Box], printed: Sequence[Box]) -> list[Box]:
    """The OCR's lines, each running on as far as its print does, unless another line is there."""
    result = list(boxes)
    for seen in printed:
        level = [n for n, box in enumerate(boxes) if _is_level(box, seen) and _shared(box, seen)]
        if not level:
            continue
        first, last = min(level, key=lambda n: boxes[n].left), max(level, key=lambda n: boxes[n][2])
        for n, stretch in (
            (first, seen._replace(right=boxes[first].left)),
            (last, seen._replace(left=boxes[last].right)),
        ):
            is_long = stretch.right - stretch.left > 0.6 * _height(boxes[n])
            if is_long and not _is_covered(stretch, boxes):
                left, right = min(result[n].left, stretch.left), max(result[n].right, stretch.right)
                result[n] = result[n]._replace(left=left, right=right)
    return result


def dropped(boxes: Sequence[Box], printed: Sequence[Box]) -> list[Box]:
    def is_read(seen: Box) -> bool:
        # The detector leaves a wide margin around a short line, such as a page number.
        held = (box for box in boxes if _shared(box, seen) > 0.8 * _shared(box, box))
        is_held = any(3 * (box.right - box.left) > seen.right - seen.left for box in held)
        return is_held or _is_covered(seen, boxes)

    return [seen for seen in printed if not is_read(seen)]


def place_among(boxes: Sequence[Box], line: Box) -> int:
    """How many of the OCR's lines come before `line`, which is read beside the nearest of them."""

    def distance(box: Box) -> float:
        across = max(0, box.left - line.right, line.left - box.right)
        return across + 2 * abs(_middle(box) - _middle(line))

    if not boxes:
        return 0
    nearest = min(boxes, key=distance)
    if _is_level(nearest, line):
        return boxes.index(nearest) + (line.left > nearest.left)
    return boxes.index(nearest) + (_middle(line) > _middle(nearest))


def _is_level(box: Box, other: Box) -> bool:
    heights = sorted((_height(box), _height(other)))
    return abs(_middle(box) - _middle(other)) < 0.4 * heights[0] and heights[1] < 2 * heights[0]


def _is_covered(box: Box, others: Sequence[Box]) -> bool:
    return sum(_shared(box, other) for other in others) > _COVERED * _shared(box, box)


def _shared(box: Box, other: Box) -> float:
    across = min(box.right, other.right) - max(box.left, other.left)
    down = min(box.bottom, other.bottom) - max(box.top, other.top)
    return max(0, across) * max(0, down)


def _height(box: Box) -> float:
    return box.bottom - box.top


def _middle(box: Box) -> float:
    return (box.top + box.bottom) / 2
