"""People's decisions as JSON Lines, as a table of changes and as rewrite rules."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cache
from typing import Any

from proofer.project.events import Role
from proofer.project.exports.truth import verified
from proofer.project.items import State
from proofer.project.storage.ledger import Ledger
from proofer.project.storage.log import CONTEXT
from proofer.project.storage.records import Record
from proofer.project.storage.sources import Sources
from proofer.rules import rules_text
from proofer.wording import to_csv, to_json

SHORTEST_BARE_RULE = 6
CHANGE_COLUMNS = "document page line before ocr truth after via time note author kind".split()  # noqa: SIM905


def json_lines(sources: Sources, ledger: Ledger) -> bytes:
    rows = _described(sources, ledger, [*ledger.rulings, *ledger.read])
    return "".join(f"{to_json(row)}\n" for row in rows).encode()


def change_report(sources: Sources, ledger: Ledger) -> bytes:
    changes = [record for record in ledger.rulings if record.state is not State.KEPT]
    rows = [
        ["[illegible]" if row[column] is None else row[column] for column in CHANGE_COLUMNS]
        for row in _described(sources, ledger, changes)
    ]
    return to_csv([CHANGE_COLUMNS, *rows]).encode("utf-8-sig")


def _described(sources: Sources, ledger: Ledger, records: list[Record]) -> list[dict[str, Any]]:
    """A row for each record, and for each answer in a conflict."""

    @cache
    def line_ends(position: int) -> list[int]:
        return [match.start() for match in re.finditer("\n", sources.documents[position].text)]

    rows = []
    disputed = {claim for conflict in ledger.conflicts for claim in conflict.claims}
    for record in sorted([*records, *disputed], key=lambda each: (each.span, each.event.id)):
        position, start, end = record.span
        document = sources.documents[position]
        is_passage = record.entry.role == Role.READ
        truth = verified(sources, ledger, record.span) if is_passage else record.entry.text
        shown = record.lesson.shown.candidates if record.lesson.shown else ()
        notes = ledger.notes.touching(record.span)
        rows.append(
            {
                "document": sources.names[position],
                "page": bisect_right(document.pages, start, key=lambda page: page.start),
                "line": bisect_left(line_ends(position), start) + 1,
                "start": start,
                "end": end,
                "kind": "read"
                if is_passage
                else "conflict"
                if record in disputed
                else record.state,
                "before": document.text[max(0, start - CONTEXT) : start],
                "ocr": record.original,
                "truth": None if record.state is State.ILLEGIBLE else truth,
                "after": document.text[end : end + CONTEXT],
                "candidates": [
                    {"text": each.text, "probability": each.probability} for each in shown
                ],
                "via": record.event.via,
                "time": record.event.time,
                "note": " ".join(note.entry.text for note in notes),
                "author": record.event.author,
            }
        )
    return rows


def rule_file(sources: Sources, ledger: Ledger) -> bytes:
    """A rule for each non-word that was always corrected in the same way.

    Rules match inside words, so one whose source is short, or is part of another word of the
    book, gets a space on either side.
    """
    answers: defaultdict[str, set[str]] = defaultdict(set)
    for record in ledger.rulings:
        answers[record.original].add(record.entry.text)
    vocabulary = "\n".join(sources.vocabulary)
    rules: dict[str, str] = {}
    for record in ledger.rulings:
        source, text = record.original, record.entry.text
        is_general = record.entry.carries and not record.is_local and len(source) > 1
        is_consistent = answers[source] == {text} and source != text
        if is_general and is_consistent and (source + text).isprintable():
            bare = len(source) >= SHORTEST_BARE_RULE and vocabulary.count(source) <= 1
            rules |= {source: text} if bare else {f" {source} ": f" {text} " if text else " "}
    return rules_text(dict(sorted(rules.items()))).encode()
