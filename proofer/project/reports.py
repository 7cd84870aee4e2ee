"""People's decisions as JSON Lines, as a table of changes and as rewrite rules."""

import csv
import io
import json
import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cache
from typing import Any

from proofer.project.events import Role
from proofer.project.items import State
from proofer.project.ledger import Record
from proofer.project.log import CONTEXT
from proofer.project.sitting import Sitting
from proofer.project.truth import verified

SHORTEST_BARE_RULE = 6
CHANGE_COLUMNS = (
    "document",
    "page",
    "line",
    "before",
    "ocr",
    "truth",
    "after",
    "via",
    "time",
    "note",
)
_CONTROL_PICTURES = {code: 0x2400 + code for code in range(32)} | dict.fromkeys(
    range(127, 160), "\ufffd"
)


def json_lines(sitting: Sitting) -> str:
    records = sorted(
        [*sitting.ledger.rulings, *sitting.ledger.read], key=lambda record: record.span
    )
    lines = (json.dumps(row, ensure_ascii=False) for row in _described(sitting, records))
    # JSON allows these raw, but some readers end a line at them and terminals obey them.
    unsafe = re.compile("[\x7f-\x9f\u2028\u2029]")
    return "".join(
        unsafe.sub(lambda match: f"\\u{ord(match[0]):04x}", line) + "\n" for line in lines
    )


def change_report(sitting: Sitting) -> str:
    """CSV, with the byte order mark by which spreadsheets know UTF-8."""
    changes = [record for record in sitting.ledger.rulings if record.state is not State.KEPT]
    file = io.StringIO()
    table = csv.writer(file)
    table.writerow(CHANGE_COLUMNS)
    for row in _described(sitting, changes):
        row["truth"] = "[illegible]" if row["truth"] is None else row["truth"]
        table.writerow(_cell(str(row[column])) for column in CHANGE_COLUMNS)
    return "\ufeff" + file.getvalue()


def _cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula, nor a terminal for a command."""
    text = text.replace("\n", " ").translate(_CONTROL_PICTURES)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _described(sitting: Sitting, records: list[Record]) -> list[dict[str, Any]]:
    @cache
    def line_ends(position: int) -> list[int]:
        return [match.start() for match in re.finditer("\n", sitting.documents[position].text)]

    rows = []
    for record in records:
        position, start, end = record.span
        document = sitting.documents[position]
        is_passage = record.entry.role == Role.READ
        truth = verified(sitting, record.span) if is_passage else record.entry.text
        shown = record.lesson.shown.candidates if record.lesson.shown else ()
        notes = sitting.ledger.notes.touching(record.span)
        rows.append(
            {
                "document": sitting.names[position],
                "page": bisect_right(document.pages, start, key=lambda page: page.start),
                "line": bisect_left(line_ends(position), start) + 1,
                "start": start,
                "end": end,
                "kind": "read" if is_passage else record.state,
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
            }
        )
    return rows


def consistent_rules(sitting: Sitting) -> dict[str, str]:
    """A rule for each non-word that was always corrected in the same way.

    Rules match inside words, so one whose source is short, or is part of another word of the
    book, gets a space on either side.
    """
    answers: defaultdict[str, set[str]] = defaultdict(set)
    for record in sitting.ledger.rulings:
        answers[record.original].add(record.entry.text)
    vocabulary = "\n".join(sitting.book.vocabulary)
    rules: dict[str, str] = {}
    for record in sitting.ledger.rulings:
        source, text = record.original, record.entry.text
        consistent = (
            record.entry.carries
            and answers[source] == {text}
            and len(source) > 1
            and source != text
        )
        if consistent and (source + text).isprintable():
            bare = len(source) >= SHORTEST_BARE_RULE and vocabulary.count(source) <= 1
            rules |= {source: text} if bare else {f" {source} ": f" {text} " if text else " "}
    return dict(sorted(rules.items()))
