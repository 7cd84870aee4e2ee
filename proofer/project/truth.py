"""The ground truth in a project: what people verified, and nothing that is merely automatic."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from proofer.document import Edit
from proofer.engine.findings import Lesson, Pair
from proofer.project.items import Span, State
from proofer.project.offsets import Offsets, counterpart
from proofer.project.sitting import Sitting


class Truth(NamedTuple):
    language: str
    pairs: list[Pair]  # the passages that were read, one pair a document
    lessons: list[Lesson]  # the decisions outside them


def read_truth(store: Path) -> Truth:
    from proofer.project.opening import open_project

    with open_project(store=store, read_only=True) as project:
        read = project.ledger.read
        lessons = [lesson for lesson in project.lessons() if not read.touching(Span(*lesson[:3]))]
        return Truth(project.language, list(pairs(project).values()), lessons)


def verified(sitting: Sitting, span: Span) -> str:
    """The text of `span` under people's decisions alone."""
    records = sitting.ledger.rulings.near(span)
    start = min([span.start, *(record.span.start for record in records)])
    end = max([span.end, *(record.span.end for record in records)])
    original = sitting.book.original(Span(span.document, start, end))
    edits = [Edit(*record.span[1:], record.entry.text) for record in records]
    text = Offsets(original, edits, start).text
    if (start, end) == span[1:]:
        return text
    # A word that is broken over the span's end gives only its half.
    return text[slice(*counterpart(original, text, span.start - start, span.end - start))]


def is_legible(sitting: Sitting, span: Span) -> bool:
    return all(
        record.state is not State.ILLEGIBLE for record in sitting.ledger.rulings.touching(span)
    )


def verified_lines(sitting: Sitting) -> Iterator[Span]:
    """The read passages line by line, less the lines where something is illegible."""
    for record in sitting.ledger.read:
        document, start, _ = record.span
        for line in record.original.split("\n"):
            span = Span(document, start, start + len(line))
            if line.strip() and is_legible(sitting, span):
                yield span
            start = span.end + 1


def pairs(sitting: Sitting) -> dict[int, Pair]:
    passages: dict[int, list[Span]] = {}
    for span in verified_lines(sitting):
        spans = passages.setdefault(span.document, [])
        if (
            spans
            and not sitting.book.original(
                span._replace(start=spans[-1].end, end=span.start)
            ).strip()
        ):
            span = span._replace(start=spans.pop().start)
        spans.append(span)
    return {
        document: Pair(
            "".join(f"{sitting.book.original(span)}\n" for span in spans),
            "".join(f"{verified(sitting, span)}\n" for span in spans),
        )
        for document, spans in passages.items()
    }
