"""Where a cursor can rest: on each mark, and on each word between the marks."""

from collections.abc import Iterator

from proofer.project.corrected import CorrectedText
from proofer.project.items import Span
from proofer.project.storage.sources import WORD

WINDOW = 200


def stop_at(text: CorrectedText, here: Span) -> Span | None:
    """The stop at an offset, else the nearest after it, else the last before it."""
    span = next((s for s in _stops_from(text, here) if s.end > here.start or s == here), None)
    if span is None or span.document != here.document:
        return stop_before(text, here) or span
    return span


def stop_after(text: CorrectedText, span: Span) -> Span | None:
    beyond = Span(span.document, span.end, span.end)
    return next((s for s in _stops_from(text, beyond) if s >= beyond and s != span), None)


def stop_before(text: CorrectedText, span: Span) -> Span | None:
    for document in range(span.document, -1, -1):
        limit = span.start if document == span.document else text.sources.span(document).end
        for end in range(limit, -1, -WINDOW):
            stops = _stops(text, Span(document, max(0, end - WINDOW), end))
            if earlier := [stop for stop in stops if stop.end <= limit and stop != span]:
                return earlier[-1]
    return None


def resized(text: CorrectedText, span: Span, left: int, right: int) -> Span:
    """`span` with so many more stops at each end, or fewer. It keeps one, and to its document."""
    for _ in range(left):
        if (stop := stop_before(text, span)) and stop.document == span.document:
            span = span._replace(start=stop.start)
    for _ in range(right):
        if (stop := stop_after(text, span)) and stop.document == span.document:
            span = span._replace(end=stop.end)
    # A flag may be narrowed to a part of itself, which no mark shows.
    original = text.sources.documents[span.document].text
    words = [word.span() for word in WORD.finditer(original, span.start, span.end)]
    if left < 0 and (words := words[min(-left, len(words) - 1) :]):
        span = span._replace(start=words[0][0])
    if right < 0 and (words := words[: max(1, len(words) + right)]):
        span = span._replace(end=words[-1][1])
    return span


def _stops_from(text: CorrectedText, origin: Span) -> Iterator[Span]:
    for document in range(origin.document, len(text.sources.documents)):
        size = text.sources.span(document).end
        for start in range(origin.start if document == origin.document else 0, size + 1, WINDOW):
            yield from _stops(text, Span(document, start, min(size, start + WINDOW)))


def _stops(text: CorrectedText, window: Span) -> list[Span]:
    document, original = window.document, text.sources.documents[window.document].text
    # The margins let words that cross the window's ends be seen whole.
    done, end = max(0, window.start - WINDOW), min(len(original), window.end + WINDOW)
    stops: list[tuple[int, int]] = []
    for mark in text.marks(Span(document, done, end)):
        stops += [*(word.span() for word in WORD.finditer(original, done, mark.start)), mark[:2]]
        done = mark.end
    stops += (word.span() for word in WORD.finditer(original, done, end))
    return [Span(document, a, b) for a, b in stops if b >= window.start and a <= window.end]
