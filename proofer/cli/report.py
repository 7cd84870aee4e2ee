"""How `correct` and `rewrite` end."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

from proofer.cli import output
from proofer.wording import counted

if TYPE_CHECKING:
    from proofer.collection.run import Report


def conclude(report: "Report", out: Path, noun: str) -> None:
    """Print what was written and what was not, and fail if anything was not."""
    for notice in dict.fromkeys(report.notices):
        output.warn(notice)
    for failure in sorted(report.failures):
        output.warn(f"Error: {failure}")
    if report.files:
        files, edits = counted(report.files, "file"), counted(report.edits, noun)
        summary = f"Wrote {files} to {out}, with {edits}."
        if report.resumed:
            summary += f" An earlier run had finished {report.resumed:,} of them."
        if report.failures:
            summary += f" Left out {len(report.failures):,}, listed above."
        output.say(summary)
    if report.failures:
        sys.exit(1)
