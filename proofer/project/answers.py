"""What a person did, as entries for the log, and what followed. Nothing here changes anything."""

import re
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from proofer.engine.channel.confusions import confusions_between
from proofer.project.corrected import CorrectedText
from proofer.project.events import Entry, Event, Role, as_text, encode_prediction
from proofer.project.items import Change, Hit, Item, Outcome, Span, State, overlap
from proofer.project.offsets import counterpart, differences
from proofer.project.queue.items import item_of

NEARLY_CERTAIN = 0.98
MOST_CONFUSIONS_TOLD = 3
_RULINGS = (Role.ANSWER, Role.ILLEGIBLE)


def answer(now: CorrectedText, place: Item | Span, text: str) -> Entry:
    """One edit over the place and the earlier ones that it cuts, whose outer parts stay."""
    text = as_text(text)
    span = document, start, end = place.span if isinstance(place, Item) else place
    for record in now.ledger.rulings.touching(span):
        original, earlier, origin = record.original, record.entry.text, record.span.start
        if origin < span.start:
            kept, _ = counterpart(original, earlier, span.start - origin, len(original))
            start, text = origin, earlier[:kept] + text
        if record.span.end > span.end:
            _, kept = counterpart(original, earlier, 0, span.end - origin)
            end, text = record.span.end, text + earlier[kept:]
    span = Span(document, start, end)
    item = place if isinstance(place, Item) and place.span == span else item_of(now, span)
    prediction = encode_prediction(item.finding) if item.finding else None
    carries = _carries(item, text) if now.findings.checkpoint.key else None
    return Entry(*span, text, Role.ANSWER, item.current, carries, prediction)


def _carries(item: Item, text: str) -> bool:
    """Typing over a nearly certain edit more often marks a misprint than a rule.

    A mark that is typed beside a candidate belongs to this place.
    """
    offered = [item.text, *(each.text for each in item.candidates)]
    sure = [each.text for each in item.candidates if each.probability > NEARLY_CERTAIN]
    if item.real_word or (sure and text not in (item.text, *sure)):
        return False
    return text in offered or re.sub(r"^\W+|\W+$", "", text) not in offered


def everywhere(now: CorrectedText, item: Item, text: str) -> list[Entry]:
    others = (span for span in now.occurrences(item.text) if span != item.span)
    return [answer(now, item, text), *(answer(now, span, text) for span in others)]


def deletion(now: CorrectedText, item: Item) -> Entry:
    """Of a stray word, and of the space that would be left over."""
    document, start, end = span = item.span
    text = now.sources.documents[document].text
    before, after = text[max(0, start - 1) : start], text[end : end + 1]
    stands_alone = not (before + after).strip() and item.text == item.text.strip()
    space = end if after == " " else start - 1
    if stands_alone and " " in (before, after) and not now.marks(Span(document, space, space + 1)):
        span = Span(document, min(start, space), max(end, space + 1))
    return answer(now, span, "")


def retyped(now: CorrectedText, span: Span, text: str) -> list[Entry]:
    """The answers that make `span` read as `text`."""
    offsets = now.offsets(span)
    return [
        entry
        for start, end, words in offsets.widened(differences(offsets.text, as_text(text)))
        for entry in _replacing(now, Span(span.document, *offsets.to_original(start, end)), words)
    ]


def vouched(now: CorrectedText, span: Span, text: str) -> list[Entry]:
    """The entries that freeze `span` as `text`, with an answer for whatever was in doubt."""
    # Passing over a word while reading says less than answering for it, so it does not carry.
    frozen = [
        answer(now, Span(span.document, mark.start, mark.end), mark.text)._replace(carries=False)
        for mark in now.marks(span)
        if mark.state in (State.AUTOMATIC, State.FLAGGED, State.DEFERRED)
    ]
    return [*frozen, *retyped(now, span, text), Entry(*span, text, Role.READ)]


def listed(
    now: CorrectedText, answers: Sequence[tuple[Span, str]], untouched: Iterable[Hit]
) -> list[Entry]:
    """The answers given in a list. What they teach must not undo what the list showed.

    So they do not carry, and the `untouched` rows and the other doubtful occurrences of the
    same words are held as they stand.
    """
    entries = [entry for span, text in answers for entry in _replacing(now, span, text)]
    given: dict[str, set[str]] = {}
    for span, text in answers:
        given.setdefault(now.sources.original(span), set()).add(text)
    places, analysis, answered = now.findings.places, now.findings.analysis, dict(answers)
    rows = (row for span in answered if (row := places.at(span)) is not None)
    is_real_word = {analysis.text(row): analysis.real_word[row] for row in rows}
    held = {
        twin: shown
        for word, is_real in is_real_word.items()
        for twin in now.occurrences(word)
        if twin not in answered and not (is_real and places.at(twin) is None)
        if not now.ledger.held.at(twin) and given[word] != {shown := now.within(twin)}
    }
    held |= {hit.span: hit.text for hit in untouched}
    # The ledger passes over those where something has been decided, in this step or before.
    holds = (Entry(*span, text, Role.HELD) for span, text in held.items())
    return [*(entry._replace(carries=False) for entry in entries), *holds]


def _replacing(now: CorrectedText, span: Span, text: str) -> Iterator[Entry]:
    """`text` in place of all that is shown for `span`, including insertions at its ends."""
    for record in now.ledger.rulings.near(span):
        if not record.original and not overlap(record.span, span):
            yield Entry(*record.span, "", Role.ANSWER, record.entry.text)
    yield answer(now, span, text)


def with_check_first(entries: list[Entry], check: Span) -> tuple[list[Entry], str] | None:
    """If a step answers the random check in any way, its entries and `via` as the log has them."""
    for at, entry in enumerate(entries):
        if entry.role in _RULINGS and overlap(entry.span, check):
            return [entry, *entries[:at], *entries[at + 1 :]], "check"
    return None


def outcome(event: Event, before: CorrectedText, after: CorrectedText) -> Outcome:
    entries = [entry for entry in event.entries if entry.role != Role.HELD]
    rulings = [(e, after.sources.original(e.span)) for e in entries if e.role in _RULINGS]
    answers = {(original, e.text) for e, original in rulings if e.role == Role.ANSWER}
    learned = confusions_between(*answers.pop()) if len(answers) == 1 else ()
    old, new = before.findings, after.findings
    changed = (old.automatic != new.automatic) & old.free & new.free
    gained = int(np.count_nonzero(changed & new.automatic))
    return Outcome(
        tuple(entry.span for entry in entries),
        learned if len(learned) <= MOST_CONFUSIONS_TOLD else (),
        gained,
        int(np.count_nonzero(changed)) - gained,
        event.kind,
        tuple(Change(e.span, read if e.seen is None else e.seen, e.text) for e, read in rulings),
    )
