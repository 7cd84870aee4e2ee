"""A place as a question: what stands there, why, and what might stand there instead."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from proofer.document import Edit
from proofer.engine.channel.confusions import confusions_between
from proofer.engine.findings import SCORES, Candidate
from proofer.project.analysis.findings import CARRIED_DOUBT
from proofer.project.corrected import CorrectedText
from proofer.project.events import Role
from proofer.project.items import Item, Span, State, overlap
from proofer.project.offsets import Offsets
from proofer.project.storage.ledger import NAMELESS
from proofer.project.storage.records import Record

CARRIED = "as you answered elsewhere"
HELD = "as a list showed it"
MOST_VERSIONS = 6


def item_of(text: CorrectedText, span: Span, via: str = "free") -> Item:
    findings, ledger = text.findings, text.ledger
    original, current = text.sources.original(span), text.within(span)
    mark = next((mark for mark in text.marks(span) if mark[:2] == span[1:]), None)
    row = findings.places.at(span)
    finding = None if row is None else findings.analysis.finding(row)
    candidates = finding.candidates if finding else ()
    ruling, conflict = ledger.rulings.at(span), ledger.conflicts.at(span)
    leading: list[Candidate] = []
    is_automatic = mark and current != original and not ruling
    if is_automatic and (rules := findings.rules(span)):
        leading = [candidate(original, current, 1.0, rules[0].reason)]
    elif is_automatic and row is not None and not findings.unanswered[row]:
        leading = [candidate(original, current, 1 - CARRIED_DOUBT, CARRIED)]
    elif is_automatic and not (candidates and candidates[0].text == current):
        leading = [candidate(original, current, 1 - CARRIED_DOUBT, HELD)]
    elif answered := conflict or (ruling if via == "review" else None):
        leading = list(_answers(answered))
    taken = {each.text for each in leading}
    candidates = (*leading, *(each for each in candidates if each.text not in taken))
    reason = conflict.entry.text if conflict else candidates[0].reason if is_automatic else ""
    if waiting := ledger.waiting.at(span):
        reason = waiting.entry.text or reason
    return Item(
        text.sources.documents[span.document].path,
        span,
        original,
        current,
        mark.state if mark else State.PLAIN,
        candidates,
        keep=0.0 if conflict else finding.keep if finding else 1.0,
        real_word=finding.real_word if finding else True,
        reason=reason,
        occurrences=1 if row is None else findings.occurrences(row),
        via=via,
        note=" ".join(note.entry.text for note in ledger.notes.touching(span)),
        finding=finding,
        author=ruling.event.author if ruling else "",
        by_vote=bool(conflict or (ruling and via == "review")),
    )


def item_over(text: CorrectedText, span: Span) -> Item:
    """A span of a person's choosing, with what the findings inside it offer together."""
    item = item_of(text, span)
    if item.finding:
        return item
    places, analysis = text.findings.places, text.findings.analysis
    versions: list[tuple[float, list[Edit], list[str]]] = [(1.0, [], [])]
    for row in range(len(places))[places.touching(span)]:
        _, start, end, word, candidates, keep, _ = analysis.finding(row)
        if span.start <= start and end <= span.end and text.findings.open[row]:
            options = [(keep, word, ""), *((c.probability, c.text, c.reason) for c in candidates)]
            versions = heapq.nlargest(
                MOST_VERSIONS,
                (
                    (chance * share, [*edits, Edit(start, end, new)], [*reasons, reason])
                    for chance, edits, reasons in versions
                    for share, new, reason in options
                ),
            )
    decided = [Edit(*m[:3]) for m in text.marks(span) if m.state is State.CORRECTED]
    decided = [edit for edit in decided if span.start <= edit.start and edit.end <= span.end]
    offered = [
        candidate(item.text, new, chance, "; ".join(filter(None, reasons)))
        for chance, edits, reasons in versions
        if (new := Offsets(item.text, [*edits, *decided], span.start).text) != item.text
    ]
    keep = sum(version[0] for version in versions) - sum(each.probability for each in offered)
    return replace(item, candidates=tuple(offered), keep=keep)


def _answers(record: Record) -> Iterator[Candidate]:
    """People's answers for the whole span, each under the names of those who gave it."""
    names: defaultdict[str, list[str]] = defaultdict(list)
    versions: list[list[Record]] = []  # one person may have answered for several of its words
    for claim in sorted(record.claims, key=lambda claim: (claim.event.author, claim.span)):
        last = versions[-1][-1] if versions else None
        if not last or last.event.author != claim.event.author or overlap(last.span, claim.span):
            versions.append([])
        versions[-1].append(claim)
    for claims in versions:
        edits = (Edit(*claim.span[1:], claim.entry.text) for claim in claims)
        answer = Offsets(record.original, edits, record.span.start).text
        is_illegible = any(claim.entry.role == Role.ILLEGIBLE for claim in claims)
        names[answer].append((claims[0].event.author or NAMELESS) + " (illegible)" * is_illegible)
    total = sum(map(len, names.values()))
    for answer, authors in sorted(names.items(), key=lambda pair: -len(pair[1])):
        reason = ", ".join(dict.fromkeys(authors))
        yield candidate(record.original, answer, len(authors) / total, reason)


def candidate(original: str, text: str, probability: float, reason: str) -> Candidate:
    confusions = confusions_between(original, text)
    return Candidate(text, probability, reason, confusions, dict.fromkeys(SCORES, 0.0))
