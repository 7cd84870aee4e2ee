"""Phrases that messages share, and users' text made harmless for wherever it is shown."""

import csv
import io
import json
import re
from collections.abc import Iterable, Sequence

# What a terminal obeys or ends a line at, and the bytes of a file name that is not UTF-8.
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 file`, or `1,200 files`."""
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"


def listed(items: Sequence[object], most: int = 5) -> str:
    """`a, b and c`, or `a, b, c, d and 20 more`."""
    names = [str(item) for item in items[:most]]
    if len(items) > most:
        names[-1] = f"{len(items) - most + 1:,} more"
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def one_line(text: str) -> str:
    """For a message or a name: all that is invisible, line ends too, is spelled out as `\\x1b`."""
    return "".join(char if char.isprintable() else _spelled_out(char) for char in text)


def without_controls(text: str) -> str:
    """For running text: lines, tabs and form feeds stay, and other controls are spelled out."""
    return _CONTROL.sub(lambda char: "\f" if char[0] == "\f" else _spelled_out(char[0]), text)


def to_json(value: object, indent: int | None = None) -> str:
    """JSON with its letters readable and every control escaped."""
    text = json.dumps(value, ensure_ascii=False, indent=indent)
    return _CONTROL.sub(lambda char: f"\\u{ord(char[0]):04x}", text)


def to_csv(rows: Iterable[Iterable[object]]) -> str:
    """Rows of one line each, in which a spreadsheet finds no formula.

    A file of them begins with a byte order mark (`utf-8-sig`), by which spreadsheets know UTF-8.
    """
    file = io.StringIO()
    csv.writer(file, quoting=csv.QUOTE_ALL).writerows(map(_cell, row) for row in rows)
    return file.getvalue()


def _cell(value: object) -> str:
    text = without_controls(re.sub("[\t\n\f]", " ", str(value)))
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _spelled_out(char: str) -> str:
    is_stray_byte = "\udc80" <= char <= "\udcff"
    return f"\\x{ord(char) & 0xFF:02x}" if is_stray_byte else ascii(char)[1:-1]
