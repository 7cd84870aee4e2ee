"""Verified lines as `<name>.png` with `<name>.gt.txt`: what tesstrain, kraken and Calamari take."""

import re
from bisect import bisect_left
from collections.abc import Iterable
from operator import attrgetter
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from proofer.document import Document, Line
from proofer.errors import ProoferError
from proofer.files import write_atomically
from proofer.scans.crops import Scans
from proofer.scans.pixels import as_png

MARGIN = 0.05  # a wider one would take in the neighbouring lines


class VerifiedLine(NamedTuple):
    document: Document
    name: str  # the document's output name
    start: int
    end: int
    text: str


def export_lines(
    lines: Iterable[VerifiedLine], folder: Path, images: Path | None = None
) -> tuple[list[Path], list[tuple[Path, ProoferError]]]:
    """The files written, and the first fault of each document that had a line with no crop."""
    scans = Scans(images)
    files: list[Path] = []
    failures: dict[Path, ProoferError] = {}
    stems: dict[str, str] = {}
    for document, name, start, end, text in lines:
        if not text.strip():
            continue
        number = bisect_left(document.lines, end, key=attrgetter("end"))
        line = document.lines[number] if number < len(document.lines) else Line(start, end)
        try:
            image = scans.line(document, line, start, end, MARGIN).image
        except ProoferError as error:
            failures.setdefault(document.path, error)
            continue
        # The trainers pair files by what comes before the first dot.
        stem = re.sub(r"[./\s]", "_", str(PurePosixPath(name).with_suffix("")))
        while stems.setdefault(stem.casefold(), name) != name:
            stem += "_"
        files += [folder / f"{stem}_{number + 1:04}{suffix}" for suffix in (".png", ".gt.txt")]
        write_atomically(files[-2], as_png(image))
        write_atomically(files[-1], (" ".join(text.split()) + "\n").encode())
    return files, list(failures.items())
