"""Turning a book's text into something that is safe and clear in a terminal."""

import re

from rapidfuzz.distance import Levenshtein
from rich.cells import cell_len, set_cell_size
from textual.content import Content

from proofer.screens.reports import shown

MUTED = "$secondary"
KEY = "bold $accent"

Part = str | tuple[str, str] | Content

_INVISIBLE = (
    *range(0x80, 0xA0),
    *(0x61C, 0x200B, 0x200E, 0x200F, 0x2028, 0x2029, 0x2060, 0xFEFF),
    *range(0x202A, 0x202F),
    *range(0x2066, 0x206A),
    *range(0xD800, 0xE000),  # stand for the undecodable bytes of a file's name
)
_STAND_INS = {
    **{chr(code): chr(0x2400 + code) for code in range(0x20)},
    **dict.fromkeys(map(chr, _INVISIBLE), "�"),
    "\n": "↵",
    "\t": " ",
    "\x7f": "␡",
    "\xad": "‐",
}
_UNSAFE = re.compile(f"[{''.join(_STAND_INS)}]")
# Anything but Latin, Greek and Cyrillic letters, common punctuation and the screen's own signs.
_PERHAPS_WIDE = re.compile("[^ -~\xae-\u02ff\u0370-\u0482\u2010-\u2027¡-¬─━→↵∅≈▎▷▸✎✓✗]")


def safe(text: str) -> str:
    """`text` with a visible stand-in for each control character, so offsets still hold."""
    return _UNSAFE.sub(lambda match: _STAND_INS[match[0]], text)


def cells(text: str) -> int:
    """Its width in a terminal. Rich measures letter by letter as soon as there is one sign."""
    return cell_len(text) if _PERHAPS_WIDE.search(text) else len(text)


def styled(*parts: Part) -> Content:
    """One line from strings and (string, style) pairs. Markup and escapes in them stay text."""
    return Content.assemble(*map(_safe_part, parts))


def _safe_part(part: Part) -> Part:
    if isinstance(part, tuple):
        return safe(part[0]), part[1]
    return safe(part) if isinstance(part, str) else part


def spread(left: Content, right: Content, width: int) -> Content:
    """`left` and `right` at the two ends of a line. If room is short, `left` gives way."""
    room = max(0, width - right.cell_length - 1)
    return left.truncate(room, ellipsis=True, pad=True) + " " + right


def differences(text: str, other: str, style: str = "") -> Content:
    """`text` with the letters that differ from `other` underlined."""
    parts: list[Part] = []
    for change in Levenshtein.opcodes(text, other):
        piece = shown(text)[change.src_start : change.src_end]
        if change.tag == "equal":
            parts.append((piece, style))
        else:
            parts.append((piece.replace(" ", "␣"), "bold underline $accent"))
    return styled(*parts) if text else styled(("(nothing)", f"italic {MUTED}"))


def in_context(before: str, hit: Content, after: str, width: int) -> Content:
    """A concordance line. The hits of all lines of one width start in the same column."""
    column = width * 2 // 5
    before = safe(before)[-column:] if column else ""
    while cells(before) > column:
        before = before[1:]
    padding = " " * (column - cells(before))
    rest = set_cell_size(safe(after), max(0, width - column - hit.cell_length))
    return styled(padding + before, hit, rest).truncate(width)


def wrapped(text: Content, width: int) -> list[Content]:
    return text.wrap(max(2, width))  # a letter may be two cells wide


def bar(share: float, width: int, style: str = "$primary") -> Content:
    filled = round(max(0.0, min(1.0, share)) * width)
    return styled(("━" * filled, style), ("─" * (width - filled), "$secondary 50%"))


def percent(share: float) -> str:
    """Never rounds to certainty."""
    return "<1%" if share < 0.005 else ">99%" if share >= 0.995 else f"{share:.0%}"
