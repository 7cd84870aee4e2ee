"""Names that a computer must find letter for letter: addresses, paths and handles."""

import re
from collections.abc import Iterator

from proofer.formats.markup.rules import Rule
from proofer.formats.markup.spans import Span, matches

_REST = r"""[^\s<>"]*[\w/]"""
# Each pattern is tried only on a text that has its sign, which is many times faster to look for.
_BY_SIGN = {
    "://": rf"(?:https?|ftp|file)://{_REST}",
    "www.": rf"www\.[\w-]+\.{_REST}",
    "doi:": rf"doi:10\.{_REST}",
    ":\\": rf"(?<!\S)[A-Z]:\\\w{_REST}",
    "/": rf"/(?:(?<=[~.]/)(?<![^\s.~]..)|(?<!\S/)[a-z]{{3,}}/)\w{_REST}",
    "@": r"@(?:[a-z\d-]+(?:\.[a-z\d-]+)*\.[a-z]{2,}|(?<!\S@)[A-Za-z][A-Za-z\d_]{5,})\b",
    "#": r"#(?<!\S#)[A-Za-z][A-Za-z\d_]{5,}\b",
    "\x1b": r"\x1b\[[0-9;]*[A-Za-z]",  # a terminal's colour code
}
_START_REVERSED = re.compile(r"[\w.+~-]*")

SHOWN = [Rule(r"\x1b\[[0-9;]*[A-Za-z]"), Rule(_REST, lambda found: found[0])]


def find(text: str, suffix: str) -> Iterator[Span]:
    for sign, pattern in _BY_SIGN.items():
        for start, end in matches(re.compile(pattern), text) if sign in text else ():
            before = _START_REVERSED.match(text[max(0, start - 64) : start][::-1])
            yield start - (before.end() if before and sign in ("@", "/") else 0), end
