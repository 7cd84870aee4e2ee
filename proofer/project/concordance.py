"""Lists of places in the book, to look through or to decide as a batch."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TypeVar, overload

import numpy as np

from proofer.document import Edit
from proofer.engine.findings import Confusion
from proofer.project.items import Hit, Span, State
from proofer.project.offsets import Offsets
from proofer.project.project import Project
from proofer.project.search import Search

T = TypeVar("T")


class Hits(Sequence[Hit]):
    """A long list whose rows are made when they are first looked at, and then stay as shown."""

    def __init__(self, keys: Sequence[T], make: Callable[[T], Hit]) -> None:
        self._count = len(keys)
        self._make: Callable[[int], Hit] = cache(lambda index: make(keys[index]))

    def __len__(self) -> int:
        return self._count

    @overload
    def __getitem__(self, index: int) -> Hit: ...
    @overload
    def __getitem__(self, index: slice) -> list[Hit]: ...
    def __getitem__(self, index: int | slice) -> Hit | list[Hit]:
        if isinstance(index, slice):
            return [self._make(each) for each in range(self._count)[index]]
        return self._make(range(self._count)[index])


def hit(project: Project, span: Span, replacement: str | None = None, reason: str = "") -> Hit:
    """By default, it proposes the best candidate."""
    item = project.item(span)
    if replacement is None:
        replacement = item.candidates[0].text if item.candidates else item.current
    proposed = next((each for each in item.candidates if each.text == replacement), None)
    reason = reason or (proposed.reason if proposed else "")
    probability = proposed.probability if proposed else None
    return Hit(span, item.current, replacement, item.state, reason, probability)


def of_spans(project: Project, spans: Iterable[Span], replacement: str | None = None) -> Hits:
    """Those on the pages that are being worked on."""
    chosen = list(filter(project.scope.includes, spans))
    return Hits(chosen, lambda span: hit(project, span, replacement))


def of_word(project: Project, text: str, replacement: str | None = None) -> Sequence[Hit]:
    """The undecided occurrences of a word."""
    return of_spans(project, project.current().occurrences(text), replacement)


def of_confusion(project: Project, confusion: Confusion) -> Sequence[Hit]:
    """The undecided places where the engine suspects this misreading."""
    findings = project.current().findings
    return of_spans(project, findings.places.spans(findings.rows_with(confusion)))


def automatic(project: Project) -> Sequence[Hit]:
    """The automatic edits, least certain first."""
    findings = project.current().findings
    rows = np.flatnonzero(findings.automatic)
    spans = findings.places.spans(rows[np.argsort(-findings.risk[rows], kind="stable")])
    held = (record.span for record in project.ledger.held if record.state is State.AUTOMATIC)
    return of_spans(project, [*held, *spans, *(Span(*rule[:3]) for rule in findings.rules())])


def set_aside(project: Project) -> list[Hit]:
    """What was deferred, found illegible or given a note."""
    records = [*project.ledger.waiting, *project.ledger.rulings]
    aside = (State.DEFERRED, State.ILLEGIBLE)
    reasons = {record.span: str(record.state) for record in records if record.state in aside}
    for span, note in project.notes().items():
        reasons[span] = f"{reasons.get(span, 'note')}: {note}"
    spans = filter(project.scope.includes, sorted(reasons))
    return [hit(project, span, reason=reasons[span]) for span in spans]


def furniture(project: Project) -> list[Hit]:
    """The lines that prose leaves out, each with its kind as the reason.

    Those that a person has taken back for text are there too, with no reason.
    """
    text = project.current()
    kinds = {record.span: "" for record in project.ledger.furniture}
    kinds |= {Span(*line[:3]): line.kind for line in text.furniture()}
    return [
        Hit(span, shown := text.text(span), shown, State.PLAIN, kinds[span])
        for span in filter(project.scope.includes, sorted(kinds))
    ]


def changes_by(project: Project, author: str) -> list[Hit]:
    """What a person changed, as the OCR has it and as they left it."""
    return [
        Hit(record.span, record.original, record.entry.text, record.state, author)
        for record in project.ledger.changes_by(author)
        if project.scope.includes(record.span)
    ]


def find(
    project: Project,
    pattern: str,
    replacement: str | None = None,
    regex: bool = False,
    ignore_case: bool = False,
) -> Sequence[Hit]:
    """The words of the corrected text that `pattern` touches, as `replacement` would leave them.

    Nothing is replaced inside markup.
    """
    search, sources = Search(pattern, replacement, regex, ignore_case), project.sources
    found: list[tuple[int, Offsets, Edit]] = []
    for at, offsets in enumerate(project.current().documents):
        edits = search.edits(offsets.text)
        if replacement is not None and sources.documents[at].markup:
            edits = [
                e for e in edits if not sources.in_markup(Span(at, *offsets.to_original(*e[:2])))
            ]
        found += [(at, offsets, edit) for edit in offsets.widened(edits)]

    def make(key: tuple[int, Offsets, Edit]) -> Hit:
        position, offsets, (start, end, text) = key
        span = Span(position, *offsets.to_original(start, end))
        return Hit(span, offsets.text[start:end], text, project.state(span))

    return Hits(found, make)
