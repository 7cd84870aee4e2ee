"""Finding a pattern in text whose lines break words, within limits of time and memory."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from math import prod
from time import monotonic

import regex

from proofer.document import Edit
from proofer.engine.text.typesetting import BREAK, HYPHENS
from proofer.errors import ProoferError
from proofer.project.offsets import Offsets, Range, counterpart

SECONDS = 3.0
LONGEST_PATTERN = 1_000_000  # with its repeats written out, as compiling does
_LEAST_REPEATS = regex.compile(r"\{([^,{}]*)")
_HYPHEN = regex.compile(rf"[{HYPHENS}]\s")  # far quicker to find than a whole break
_RECURSION = regex.compile(r"(?<!\\)(?:\\\\)*\(\?\s*(?:R|[-+]?\d|&|P\s*[>&])")
_TOO_HARD = "The pattern takes too long to match. Make it simpler."


class Search:
    """One search, through any number of texts."""

    def __init__(
        self,
        pattern: str,
        replacement: str | None = None,
        is_regex: bool = False,
        ignore_case: bool = False,
        seconds: float = SECONDS,
    ) -> None:
        if not pattern:
            raise ProoferError("There is nothing to find. Type a word or a pattern.")
        if is_regex:
            _check_size(pattern)
        else:
            pattern = "[ \n]".join(map(regex.escape, pattern.split(" ")))
        try:
            self._pattern = regex.compile(pattern, regex.MULTILINE | regex.IGNORECASE * ignore_case)
        except (regex.error, ValueError, KeyError, RecursionError, OverflowError) as error:
            raise ProoferError(f"The pattern is not valid: {error}. Correct it.") from None
        self._replacement = replacement
        self._is_regex = is_regex
        self._seconds_left = seconds

    def edits(self, text: str) -> list[Edit]:
        """One for each match, in order. A word that is broken across lines stays broken."""
        near = (BREAK.match(text, each.start()) for each in _HYPHEN.finditer(text))
        broken = [each.span() for each in near if each and "\n" in each[0]]
        joints = ("", "-") if broken else ()
        found = [edit for joint in joints for edit in self._across_breaks(text, broken, joint)]
        for start, end, new in self._matches(text):
            # A pattern says for itself what becomes of a line's end. A typed phrase keeps it.
            ends = () if self._is_regex else regex.finditer("\n", text[start:end])
            found.append(
                Edit(start, end, _rebroken(text[start:end], new, [e.span() for e in ends]))
            )
        edits: list[Edit] = []
        for edit in sorted(found, key=lambda edit: (edit.start, -edit.end)):
            if not edits or edit.start >= edits[-1].end:
                edits.append(edit)
        return edits

    def _across_breaks(self, text: str, broken: list[Range], hyphen: str) -> Iterator[Edit]:
        """The matches that appear when broken words are joined, with or without their hyphen."""
        breaks = [Edit(*span, hyphen) for span in broken]
        joined = Offsets(text, breaks)
        for left, right, new in self._matches(joined.text):
            start, end = joined.to_original(left, right)
            inside = breaks[bisect_right(breaks, (start, len(text))) : bisect_left(breaks, (end,))]
            if spans := [(a - start, b - start) for a, b, _ in inside if b < end]:
                yield Edit(start, end, _rebroken(text[start:end], new, spans, hyphen))

    def _matches(self, text: str) -> list[Edit]:
        began = monotonic()
        try:
            matches = self._pattern.finditer(text, timeout=max(self._seconds_left, 1e-3))
            edits = [Edit(*match.span(), self._replaced(match)) for match in matches]
        except (TimeoutError, MemoryError):
            raise ProoferError(_TOO_HARD) from None
        except (regex.error, IndexError) as error:
            raise ProoferError(f"The replacement is not valid: {error}. Correct it.") from None
        self._seconds_left -= monotonic() - began
        return edits

    def _replaced(self, match: regex.Match[str]) -> str:
        if self._replacement is None:
            return match[0]
        is_template = self._is_regex and "\\" in self._replacement
        return match.expand(self._replacement) if is_template else self._replacement


def _check_size(pattern: str) -> None:
    """Compiling has no time limit, and endless recursion takes a gigabyte before it fails."""
    if _RECURSION.search(pattern):
        raise ProoferError("The pattern calls itself, which a search cannot afford. Write it out.")
    digits = (regex.sub(r"[^0-9]", "", count) for count in _LEAST_REPEATS.findall(pattern))
    counts = sorted(max(1, int(each.lstrip("0")[:9] or 0)) for each in digits)
    # Only brackets let one repeat multiply another.
    if prod(counts[-1 - pattern.count("(") :]) * len(pattern) > LONGEST_PATTERN:
        raise ProoferError("The pattern repeats something too many times. Use smaller numbers.")


def _rebroken(old: str, new: str, breaks: list[tuple[int, int]], joint: str = " ") -> str:
    """`new` with the line breaks of `old`, each at the place that corresponds to its own.

    `gar-|deu` joins to `gardeu`. Its third letter is the third of `garden`, which gives `gar-|den`.
    """
    joined = Offsets(old, (Edit(start, end, joint) for start, end in breaks))
    if not breaks or new in (old, joined.text):
        return old if breaks else new
    places = [counterpart(joined.text, new, *joined.to_corrected(*span)) for span in breaks]
    for (start, end), (left, right) in reversed(list(zip(breaks, places, strict=True))):
        around = new[max(0, left - 1) : left] + new[left : left + 1]
        if joint and new[left:right] == joint:
            new = new[:left] + old[start:end] + new[right:]
        elif joint != " " and len(around) == 2 and around.isalpha():
            new = new[:left] + old[start:end] + new[left:]
        elif space := regex.compile(" ").search(new, max(0, left - 1)):
            new = f"{new[: space.start()]}\n{new[space.end() :]}"
    return new
