"""The ground truth in a project: what people verified, and nothing that is merely automatic."""

from collections.abc import Iterator
from typing import NamedTuple

from proofer.document import Edit
from proofer.engine.findings import Lesson, Pair
from proofer.project.items import Span, State
from proofer.project.offsets import Offsets, counterpart
from proofer.project.storage.ledger import Ledger
from proofer.project.storage.sources import Sources


class Truth(NamedTuple):
    pairs: list[Pair]  # the passages that were read, one pair a document
    lessons: list[Lesson]  # the decisions outside them


def ground_truth(sources: Sources, ledger: Ledger) -> Truth:
    lessons = [each for each in ledger.lessons() if not ledger.read.touching(Span(*each[:3]))]
    return Truth(list(pairs(sources, ledger).values()), lessons)


def verified(sources: Sources, ledger: Ledger, span: Span) -> str:
    """The text of `span` under people's decisions alone."""
    records = ledger.rulings.near(span)
    start = min([span.start, *(record.span.start for record in records)])
    end = max([span.end, *(record.span.end for record in records)])
    original = sources.original(Span(span.document, start, end))
    edits = [Edit(*record.span[1:], record.entry.text) for record in records]
    text = Offsets(original, edits, start).text
    if (start, end) == span[1:]:
        return text
    # A word that is broken over the span's end gives only its half.
    return text[slice(*counterpart(original, text, span.start - start, span.end - start))]


def is_known(ledger: Ledger, span: Span) -> bool:
    """Whether nothing in `span` is illegible or in dispute."""
    states = (record.state for record in ledger.rulings.touching(span))
    return State.ILLEGIBLE not in states and not ledger.conflicts.touching(span)


def _known_lines(ledger: Ledger) -> Iterator[Span]:
    """The read passages line by line."""
    for record in ledger.read:
        document, start, _ = record.span
        for line in record.original.split("\n"):
            span = Span(document, start, start + len(line))
            if line.strip() and is_known(ledger, span):
                yield span
            start = span.end + 1


def pairs(sources: Sources, ledger: Ledger) -> dict[int, Pair]:
    passages: dict[int, list[Span]] = {}
    for span in _known_lines(ledger):
        spans = passages.setdefault(span.document, [])
        if (
            spans
            and not sources.original(span._replace(start=spans[-1].end, end=span.start)).strip()
        ):
            span = span._replace(start=spans.pop().start)
        spans.append(span)
    return {
        document: Pair(
            "".join(f"{sources.original(span)}\n" for span in spans),
            "".join(f"{verified(sources, ledger, span)}\n" for span in spans),
        )
        for document, spans in passages.items()
    }
