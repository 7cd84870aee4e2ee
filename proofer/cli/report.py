"""How `correct` and `rewrite` end."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from proofer.cli import output
from proofer.wording import counted

if TYPE_CHECKING:
    from proofer.collection.run import Report


def warn_of(report: "Report") -> None:
    for notice in dict.fromkeys(report.notices):
        output.warn(notice)
    for failure in sorted(report.failures):
        output.warn(f"Error: {failure}")


def say_written(report: "Report", out: Path | None, noun: str) -> None:
    """With no `out`, the run was dry."""
    if not report.files:
        return
    files, edits = counted(report.files, "file"), counted(report.edits, noun)
    summary = f"Wrote {files} to {out}, with {edits}." if out else f"Would make {edits} in {files}."
    if report.resumed:
        summary += f" An earlier run had finished {report.resumed:,} of them."
    if report.failures:
        summary += f" Left out {len(report.failures):,}, listed above."
    output.say(summary)


def print_books(report: "Report") -> None:
    from proofer.collection.audit.web_page import HEADING, row_of

    if report.books:
        output.print_table(HEADING, map(row_of, report.worst_first()), left=2)


def print_as_json(report: "Report") -> None:
    books = [
        {
            "book": summary.book,
            "language": summary.language,
            "words": summary.words,
            "changes": summary.changes,
            "errors_before": round(summary.errors_before),
            "errors_left": round(summary.errors_left),
        }
        for summary in report.worst_first()
    ]
    left_out = [{"file": file, "reason": reason} for file, reason in report.left_out]
    output.print_json({"books": books, "left_out": left_out, "failures": sorted(report.failures)})


def exit_if_failed(report: "Report") -> None:
    if report.failures:
        sys.exit(1)
