"""Labels as ground truth for a Calamari typography model: a class letter for each character."""

from collections.abc import Iterable
from itertools import chain, groupby
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import regex

from proofer import formats
from proofer.errors import ProoferError
from proofer.outputs import Outputs
from proofer.scans.images import has_coordinates
from proofer.scans.lines import VerifiedLine, write_lines
from proofer.tagging.classes import STANDARD, class_letters
from proofer.tagging.labels import Labels


class Exported(NamedTuple):
    lines: int
    letters: dict[str, str]
    failures: list[tuple[Path, ProoferError]]


def spell(words: Iterable[tuple[str, str]]) -> str:
    """A line of (word, class letter) pairs, with the letter in place of each character."""
    return " ".join(letter * len(regex.findall(r"\X", word)) for word, letter in words)


def export_ground_truth(labels: Labels, folder: Path, force: bool = False) -> Exported:
    """Writes the lines that are labelled throughout: each with its crop, or else page by page."""
    project = labels.project
    letters = class_letters(labels.classes)
    lines = []
    for line in filter(labels.is_labelled, labels.lines):
        first, last = labels.places[line.start], labels.places[line[-1]]
        text = spell((labels.tokens[word].text, letters[labels.labelled[word]]) for word in line)
        document, name = project.documents[first.document], project.names[first.document]
        lines.append(VerifiedLine(document, name, first.start, last.end, text))
    if not lines:
        raise ProoferError("No line is labelled from end to end. Label some with `proofer label`.")
    formats.check_output(folder, [document.path for document in project.documents])
    if not force:
        _check_holds_no_text(folder, letters.values())
    scanned: list[list[VerifiedLine]] = []
    bare: list[list[VerifiedLine]] = []
    for document, own in groupby(lines, lambda line: line.document):
        (scanned if has_coordinates(document, project.images) else bare).append(list(own))
    with Outputs(folder, force, [document.path for document in project.documents]) as outputs:
        written = write_lines(chain.from_iterable(scanned), outputs, project.images)
        for page in bare:
            with outputs.attempt(page[0].document.path):
                file = PurePosixPath(page[0].name).with_suffix(".gt.txt")
                outputs.write(str(file), "".join(f"{line.text}\n" for line in page).encode())
                written += len(page)
    return Exported(written, letters, outputs.failures)


def _check_holds_no_text(folder: Path, letters: Iterable[str]) -> None:
    """The ground truth of a line's text has the same name as that of its typography."""
    allowed = {*letters, *STANDARD.values()}
    for path in folder.rglob("*.gt.txt"):
        if not set("".join(path.read_text("utf-8", "replace").split())) <= allowed:
            raise ProoferError(f"{path} holds other ground truth. Export to a folder of its own.")
