"""The tags that Transkribus keeps in PAGE's `custom`: `textStyle {offset:0; length:4; bold:true;}`.

Offsets count from the start of the line or word that has the attribute.
"""

import re
from collections.abc import Sequence

from proofer.formats.layout import WORD, Cell
from proofer.formats.patching.revision import Piece, old_offset
from proofer.formats.patching.tree import Element

_TAG = re.compile(r"\s{0,9}(?<![\w-])([\w-]++)\s*+\{([^{}]*+)\}")
_RANGE = re.compile(r"offset:(\d{1,9});(\s*)length:(\d{1,9})")
_ORDER = re.compile(r"readingOrder \{[^{}]*\}")

Owner = tuple[Element, str, Sequence[Cell]]
"""A line or word, its text as the file has it, and its cells."""


def style_at(custom: str, start: int, end: int) -> dict[str, str]:
    """The properties of the text styles that cover the middle of `start:end`."""
    style: dict[str, str] = {}
    for name, body in _TAG.findall(custom):
        span = _RANGE.search(body)
        if (
            name == "textStyle"
            and span
            and 0 <= (start + end - 1) // 2 - int(span[1]) < int(span[3])
        ):
            for key, value in re.findall(r"(\w+):([^;]*)", body):
                style[key] = re.sub(
                    r"\\u(00[0-9a-f]{2})", lambda code: chr(int(code[1], 16)), value
                )
    return style


def revised(element: Element, owners: Sequence[Owner], text: str, pieces: Sequence[Piece]) -> str:
    """`custom` for an element that now has `text`, with each range on the letters that it was on.

    The `owners` are the elements that the text came from. A range with no letter left is dropped.
    """
    origins = [
        old_offset(origin)
        for piece in pieces
        for letter, origin in zip(piece.text, piece.origins, strict=True)
        if letter != " "
    ]
    places = list(zip(_letters(text), origins, strict=False))

    def moved(tag: re.Match[str], old_text: str, cells: Sequence[Cell]) -> str:
        span = _RANGE.search(tag[0])
        if span is None:
            return tag[0]
        start, end = int(span[1]), int(span[1]) + int(span[3])
        offsets = (cell.start + n for cell in cells for n in _letters(cell.text))
        old = [
            (n, o) for n, o in zip(_letters(old_text), offsets, strict=False) if start <= n < end
        ]
        if old:
            new = [n for n, origin in places if old[0][1] <= origin <= old[-1][1]]
            if not new:
                return ""
            # Margins of white space, or past the end of the text, stay as wide as they were.
            start, end = max(0, start + new[0] - old[0][0]), end + new[-1] - old[-1][0]
        elif start >= len(old_text):
            start, end = start + len(text) - len(old_text), end + len(text) - len(old_text)
        return tag[0].replace(span[0], f"offset:{start};{span[2]}length:{end - start}")

    custom = element.get("custom")
    own = next((owner[1:] for owner in owners if owner[0] is element), None)
    custom = _TAG.sub(lambda tag: moved(tag, *own) if own else _unless_range(tag), custom)
    for other, old_text, cells in owners:
        if other is not element:
            ranges = (tag for tag in _TAG.finditer(other.get("custom")) if not _unless_range(tag))
            custom += "".join(f" {moved(tag, old_text, cells).strip()}".rstrip() for tag in ranges)
    return custom


def reading_order(custom: str) -> str | None:
    order = _ORDER.search(custom)
    index = order and re.search(r"index:(\d+)", order[0])
    return index[1] if index else None


def in_place_of(custom: str, other: str) -> str:
    """`custom` with the place in the reading order that `other` gives."""
    order = _ORDER.search(other)
    return _ORDER.sub(lambda _: order[0], custom) if order else custom


def _unless_range(tag: re.Match[str]) -> str:
    return "" if _RANGE.search(tag[0]) else tag[0]


def _letters(text: str) -> list[int]:
    return [n for word in WORD.finditer(text) for n in range(*word.span())]
