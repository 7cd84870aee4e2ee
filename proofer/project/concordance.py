"""Lists of places in the book, to look through or to decide as a batch."""

from collections.abc import Callable, Iterator, Sequence
from time import monotonic
from typing import TypeVar, overload

import numpy as np
import regex

from proofer.document import Edit
from proofer.engine.findings import Confusion
from proofer.errors import ProoferError
from proofer.project.items import Hit, Span, State
from proofer.project.offsets import Offsets, word_bounds
from proofer.project.view import View

SEARCH_SECONDS = 3.0
T = TypeVar("T")


class Hits(Sequence[Hit]):
    """A long list whose rows are made only when they are looked at."""

    def __init__(self, keys: Sequence[T], make: Callable[[T], Hit]) -> None:
        self._count = len(keys)
        self._make: Callable[[int], Hit] = lambda index: make(keys[index])

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | list[Hit]:
        if isinstance(index, slice):
            return [self._make(each) for each in range(self._count)[index]]
        return self._make(index)


def hit(view: View, span: Span, replacement: str | None = None, reason: str = "") -> Hit:
    """By default, it proposes the best candidate."""
    item = view.item(span)
    if replacement is None:
        replacement = item.candidates[0].text if item.candidates else item.current
    proposed = next((each for each in item.candidates if each.text == replacement), None)
    reason = reason or (proposed.reason if proposed else "")
    probability = proposed.probability if proposed else None
    return Hit(span, item.current, replacement, item.state, reason, probability)


def occurrences(view: View, text: str) -> list[Span]:
    """The undecided places where the OCR has `text`, whole and not as part of another finding."""
    outlook = view.outlook
    spans = []
    for span in _whole_matches(view, text):
        rows = outlook.places.touching(span) if outlook else slice(0, 0)
        # "tion" in "depar tion" belongs to that question.
        larger = outlook and outlook.places.at(span) is None and outlook.shown[rows].any()
        if not (larger or view.ledger.settles(span)):
            spans.append(span)
    return spans


def _whole_matches(view: View, text: str) -> Iterator[Span]:
    for position, document in enumerate(view.documents):
        start = document.text.find(text) if text else -1
        while start >= 0:
            end = start + len(text)
            left, right = word_bounds(document.text, start, end)
            # Punctuation is whole even where it leans on a word.
            whole = (left == start or not text[0].isalnum()) and (
                right == end or not text[-1].isalnum()
            )
            if whole:
                yield Span(position, start, end)
            start = document.text.find(text, end if whole else start + 1)


def of_word(view: View, text: str, replacement: str | None = None) -> Sequence[Hit]:
    """The undecided occurrences of a word."""
    return Hits(occurrences(view, text), lambda span: hit(view, span, replacement))


def of_confusion(view: View, confusion: Confusion) -> Sequence[Hit]:
    """The undecided places where the engine suspects this misreading."""
    if (outlook := view.outlook) is None:
        return []
    rows = outlook.rows_with(confusion)
    return Hits(rows.tolist(), lambda row: hit(view, outlook.places.span(row)))


def automatic(view: View) -> Sequence[Hit]:
    """The automatic edits, least certain first."""
    if (outlook := view.outlook) is None:
        return []
    rows = np.flatnonzero(outlook.automatic)
    ordered = rows[np.argsort(-outlook.risk[rows], kind="stable")].tolist()
    keys: list[int | Span] = [*ordered, *(Span(*rule[:3]) for rule in outlook.rules())]
    return Hits(
        keys, lambda key: hit(view, key if isinstance(key, Span) else outlook.places.span(key))
    )


def set_aside(view: View) -> list[Hit]:
    """What was deferred, found illegible or given a note."""
    records = [*view.ledger.waiting, *view.ledger.rulings]
    reasons = {
        r.span: str(r.state) for r in records if r.state in (State.DEFERRED, State.ILLEGIBLE)
    }
    for span, note in view.notes().items():
        reasons[span] = f"{reasons.get(span, 'note')}: {note}"
    return [hit(view, span, reason=reasons[span]) for span in sorted(reasons)]


def find(
    view: View,
    pattern: str,
    replacement: str | None = None,
    regex: bool = False,
    ignore_case: bool = False,
) -> Sequence[Hit]:
    """The words of the corrected text that `pattern` touches, as `replacement` would leave them."""
    search = _Search(pattern, replacement, regex, ignore_case)
    found: list[tuple[int, Offsets, Edit]] = []
    for position, offsets in enumerate(view.corrected()):
        found += [(position, offsets, edit) for edit in offsets.widened(search.edits(offsets.text))]

    def make(key: tuple[int, Offsets, Edit]) -> Hit:
        position, offsets, (start, end, text) = key
        span = Span(position, *offsets.to_original(start, end))
        return Hit(span, offsets.text[start:end], text, view.state(span))

    return Hits(found, make)


class _Search:
    def __init__(self, pattern: str, replacement: str | None, is_regex: bool, ignore_case: bool):
        if not pattern:
            raise ProoferError("There is nothing to find. Type a word or a pattern.")
        flags = regex.MULTILINE | (regex.IGNORECASE if ignore_case else 0)
        try:
            self._pattern = regex.compile(pattern if is_regex else regex.escape(pattern), flags)
        except (regex.error, ValueError, RecursionError, OverflowError) as error:
            raise ProoferError(f"The pattern is not valid: {error}. Correct it.") from None
        self._replacement = replacement
        self._is_template = is_regex and "\\" in (replacement or "")
        self._seconds_left = SEARCH_SECONDS

    def edits(self, text: str) -> list[Edit]:
        began = monotonic()
        try:
            matches = self._pattern.finditer(text, timeout=max(self._seconds_left, 1e-3))
            edits = [Edit(*match.span(), self._replaced(match)) for match in matches]
        except TimeoutError:
            raise ProoferError("The pattern takes too long to match. Make it simpler.") from None
        except (regex.error, IndexError) as error:
            raise ProoferError(f"The replacement is not valid: {error}. Correct it.") from None
        self._seconds_left -= monotonic() - began
        return sorted(edits)  # a pattern can ask to be matched backwards

    def _replaced(self, match: regex.Match[str]) -> str:
        if self._replacement is None:
            return match[0]
        return match.expand(self._replacement) if self._is_template else self._replacement
