"""Writing a project out: its corrected files, or what people verified."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from proofer import formats
from proofer.document import Line
from proofer.errors import ProoferError
from proofer.files import explained, write_atomically
from proofer.formats.folders import page_stem
from proofer.project import reports, truth
from proofer.project.events import Kind
from proofer.project.items import Span
from proofer.project.pages import relative_path
from proofer.project.view import View

KINDS = {
    "text": "the corrected files, each in its own format",
    "jsonl": "every decision and read passage, as JSON Lines",
    "pairs": "the read passages as .ocr.txt and .gt.txt, for `proofer train`",
    "changes": "a report of the corrections that people made, as CSV",
    "lines": "the read lines as image crops with .gt.txt, to train an OCR engine",
    "rules": "the consistent corrections as rules for `proofer rewrite`",
}
NOTHING_READ = "Nothing has been marked as read. Mark the lines or pages that you have checked."


class Exported(NamedTuple):
    files: list[Path]
    failures: list[tuple[Path, ProoferError]]  # one bad page does not stop the others
    notices: list[str]


def default_folder(view: View) -> Path:
    return view.store.with_suffix(".corrected")


def export(view: View, folder: Path, kind: str) -> Exported:
    if kind not in KINDS:
        raise ProoferError(f"There is no export called {kind}. Choose from {', '.join(KINDS)}.")
    view.log.store.require_open()
    writer = _Writer(view, folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise explained(error, folder) from error
    automatic = _EXPORTS[kind](view, writer) or []
    if writer.exported.failures and not writer.exported.files:
        raise writer.exported.failures[0][1]
    if not (store := view.log.store).read_only:
        with store.transaction():
            data = {"kind": kind, "folder": relative_path(view.store, folder)}
            event = view.log.append(Kind.EXPORT, data=data)
            rows = ((event.id, view.book.source_ids[at], *edit) for at, *edit in automatic)
            store.execute_many("INSERT INTO exported VALUES (?, ?, ?, ?, ?)", rows)
    return writer.exported


class _Writer:
    def __init__(self, view: View, folder: Path) -> None:
        self.folder = folder
        self.exported = Exported([], [], [])
        inputs = [document.path for document in view.documents]
        formats.check_output(folder, inputs)
        self._sources = {os.path.realpath(path) for path in (*inputs, view.store)}

    @contextmanager
    def guarded(self, name: str) -> Iterator[None]:
        """Lists a failure to make one page's files, in place of raising it."""
        path = self.folder / name
        try:
            yield
        except OSError as error:
            self.exported.failures.append((path, explained(error, path)))
        except ProoferError as error:
            self.exported.failures.append((path, error))

    def put(self, name: str, data: bytes) -> None:
        if os.path.realpath(path := self.folder / name) in self._sources:
            raise ProoferError(f"writing {path} would overwrite an input. Choose another --out.")
        write_atomically(path, data)
        self.exported.files.append(path)

    def write(self, name: str, text: str) -> None:
        with self.guarded(name):
            self.put(name, text.encode())


def _text(view: View, writer: _Writer) -> list[tuple[int, int, int, str]]:
    """Returns the automatic edits that were written."""
    if view.starting:
        raise ProoferError("The book is still being analysed. Export again in a moment.")
    automatic = []
    for position, (document, name) in enumerate(zip(view.documents, view.names, strict=True)):
        edits = view.edits(position)
        with writer.guarded(name):
            for output, data in formats.outputs_of(document, name, edits).items():
                writer.put(output, data)
            decided = set(view.edits(position, automatic=False))
            automatic += [(position, *edit) for edit in edits if edit not in decided]
            writer.exported.notices.extend(filter(None, [formats.encoding_notice(document, edits)]))
    return automatic


def _pairs(view: View, writer: _Writer) -> None:
    if not (pairs := truth.pairs(view)):
        raise ProoferError(NOTHING_READ)
    stems = [str(Path(name).with_name(page_stem(name))) for name in view.names]
    unique = len(set(stems)) == len(stems)
    for position, pair in pairs.items():
        stem = stems[position] if unique else view.names[position]
        writer.write(f"{stem}.ocr.txt", pair.ocr)
        writer.write(f"{stem}.gt.txt", pair.truth)


def _lines(view: View, writer: _Writer) -> None:
    from proofer.scans.images import is_line_file
    from proofer.scans.lines import VerifiedLine, export_lines

    if not view.ledger.read:
        raise ProoferError(NOTHING_READ)
    lines = []
    for position, (document, name) in enumerate(zip(view.documents, view.names, strict=True)):
        whole = [Line(0, len(document.text.rstrip()))] if is_line_file(document) else []
        for start, end, _ in document.lines or whole:
            span = Span(position, start, end)
            if view.is_read(span) and truth.is_legible(view, span):
                lines.append(VerifiedLine(document, name, start, end, truth.verified(view, span)))
    if not lines:
        raise ProoferError("No whole line with coordinates has been read. Export pairs instead.")
    files, failures = export_lines(lines, writer.folder, view.images)
    writer.exported.files.extend(files)
    writer.exported.failures.extend(failures)


def _rules(view: View, writer: _Writer) -> None:
    from proofer.rules import write_rules

    with writer.guarded("rules.tsv"):
        write_rules(path := writer.folder / "rules.tsv", reports.consistent_rules(view))
        writer.exported.files.append(path)


_EXPORTS: dict[str, Callable[[View, _Writer], list[tuple[int, int, int, str]] | None]] = {
    "text": _text,
    "jsonl": lambda view, writer: writer.write("truth.jsonl", reports.json_lines(view)),
    "pairs": _pairs,
    "changes": lambda view, writer: writer.write("changes.csv", reports.change_report(view)),
    "lines": _lines,
    "rules": _rules,
}
