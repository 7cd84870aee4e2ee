"""Each kind of export, written so that nothing of the user's is replaced."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple, Protocol

from proofer import formats
from proofer.document import Line
from proofer.editions import SUFFIXES, Manuscript, write_edition
from proofer.engine.languages.description import NO_DICTIONARY, UNKNOWN_LANGUAGE
from proofer.errors import ProoferError
from proofer.files import explained
from proofer.formats.folders import is_image, is_pdf, page_stem
from proofer.outputs import Outputs
from proofer.progress import Progress
from proofer.project.corrected import CorrectedText
from proofer.project.events import Kind
from proofer.project.exports import reports, truth
from proofer.project.items import Span, State
from proofer.project.storage.ledger import Ledger
from proofer.project.storage.log import Log
from proofer.project.storage.sources import Sources
from proofer.wording import counted

KINDS = {
    "text": "the corrected files, each in its own format",
    "pdf": "a searchable PDF of the scans",
    "prose": "running text, without page furniture or broken words",
    "epub": "an e-book",
    "jsonl": "every decision and read passage, as JSON Lines",
    "pairs": "the read passages as .ocr.txt and .gt.txt, for `proofer train`",
    "changes": "a report of the corrections that people made, as CSV",
    "lines": "the read lines as image crops with .gt.txt, to train an OCR engine",
    "rules": "the consistent corrections as rules for `proofer rewrite`",
}
NOTHING_READ = "Nothing has been marked as read. Mark the lines or pages that you have checked."


class Exportable(Protocol):
    """What exports need of a project."""

    sources: Sources
    log: Log
    ledger: Ledger

    @property
    def starting(self) -> bool: ...
    def current(self) -> CorrectedText: ...


class Exported(NamedTuple):
    files: list[Path]
    failures: list[tuple[Path, ProoferError]]  # one bad or refused page does not stop the others
    notices: list[str]


def default_folder(project: Exportable) -> Path:
    return project.log.store.path.with_suffix(".corrected")


def export(
    project: Exportable, folder: Path, kind: str, force: bool, progress: Progress
) -> Exported:
    if kind not in KINDS:
        raise ProoferError(f"There is no export called {kind}. Choose from {', '.join(KINDS)}.")
    project.log.store.require_open()
    inputs = [document.path for document in project.sources.documents]
    scans = _scans(project) if kind == "pdf" else []
    try:
        formats.check_output(folder, inputs)
        folder.mkdir(parents=True, exist_ok=True)
        with Outputs(folder, force, [*inputs, *scans, project.log.store.path]) as outputs:
            _WRITERS[kind](project, outputs, progress)
    except OSError as error:
        raise explained(error) from error
    if outputs.failures and not outputs.written:
        raise outputs.failures[0][1]
    with suppress(ProoferError):  # work must get out of a full or read-only disk too
        _record(project, outputs, kind)
    return Exported([folder / name for name in outputs.written], outputs.failures, outputs.notices)


def _scans(project: Exportable) -> list[Path]:
    """A PDF of bare scans is no source of the store, and has the name that its edition gets."""
    from proofer.scans.images import find_image

    documents = (each for each in project.sources.documents if each.pages)
    return [frame.path for each in documents if (frame := find_image(each, 0, project.log.images))]


def _record(project: Exportable, outputs: Outputs, kind: str) -> None:
    """It changes no result, so it may be added while someone else has the project open."""
    store, sources, failed = project.log.store, project.sources, dict(outputs.failures)
    row = project.log.row(Kind.EXPORT, {"kind": kind, "folder": store.relative(outputs.folder)})
    automatic = [
        (source, *mark[:3])
        for at, (source, name) in enumerate(zip(sources.ids, sources.names, strict=True))
        if kind in ("text", *SUFFIXES) and outputs.folder / name not in failed
        for mark in project.current().marks(sources.span(at), flags=False)
        if mark.state is State.AUTOMATIC
    ]
    with store.transaction(needs_lock=False):
        event = store.insert("events", row)
        rows = ((event, *edit) for edit in automatic)
        store.execute_many("INSERT INTO exported VALUES (?, ?, ?, ?, ?)", rows)


def _corrected(project: Exportable, outputs: Outputs) -> CorrectedText:
    if project.starting:
        raise ProoferError("The book is still being analysed. Export again in a moment.")
    if conflicts := len(project.ledger.conflicts):
        places = counted(conflicts, "place")
        outputs.notices.append(f"People differ in {places}. The OCR's text was written there.")
    text = project.current()
    if text.findings.checkpoint.language == UNKNOWN_LANGUAGE:
        outputs.notices.append(
            "The language is none of proofer's, so it made no corrections of its own. Open the "
            "project with --lang CODE, or with --lang und to do without a dictionary."
        )
    return text


def _text(project: Exportable, outputs: Outputs, progress: Progress) -> None:
    text, sources = _corrected(project, outputs), project.sources
    for position, (document, name) in enumerate(zip(sources.documents, sources.names, strict=True)):
        progress("Writing the files", position / len(sources.names))
        with outputs.attempt(outputs.folder / name):
            formats.write_edited(outputs, document, name, text.edits(position))


def _edition(kind: str, project: Exportable, outputs: Outputs, progress: Progress) -> None:
    text, documents = _corrected(project, outputs), project.sources.documents
    edits = [text.edits(position) for position in range(len(documents))]
    title = _title(project.sources)
    language = text.findings.checkpoint.language or NO_DICTIONARY
    furniture = text.furniture() if text.findings.checkpoint.whole else None
    manuscript = Manuscript(documents, edits, title, language, project.log.images, furniture)
    with outputs.open(title + SUFFIXES[kind]) as file:
        outputs.notices += write_edition(kind, manuscript, file, progress)


def _title(sources: Sources) -> str:
    """The name of the book's one file, or of the folder that its names start from."""
    name, path = Path(sources.names[0]), sources.documents[0].path.absolute()
    if len(sources.names) == 1:
        return page_stem(name.name)
    folder = Path(*path.parts[: -len(name.parts)]).name
    title = Path(folder.removesuffix(".ocr"))  # the first reading of `scans`, or of `book.pdf`
    return (title.stem if is_pdf(title) or is_image(title) else title.name) or "book"


def _pairs(project: Exportable, outputs: Outputs, progress: Progress) -> None:
    if not (pairs := truth.pairs(project.sources, project.ledger)):
        raise ProoferError(NOTHING_READ)
    names = project.sources.names
    stems = [str(Path(name).with_name(page_stem(name))) for name in names]
    stems = stems if len(set(stems)) == len(stems) else names
    for position, pair in pairs.items():
        with outputs.attempt(outputs.folder / stems[position]):
            outputs.write(f"{stems[position]}.ocr.txt", pair.ocr.encode())
            outputs.write(f"{stems[position]}.gt.txt", pair.truth.encode())


def _lines(project: Exportable, outputs: Outputs, progress: Progress) -> None:
    from proofer.scans.images import is_line_file
    from proofer.scans.lines import VerifiedLine, write_lines

    sources, ledger, lines = project.sources, project.ledger, []
    if not ledger.read:
        raise ProoferError(NOTHING_READ)
    for position, (document, name) in enumerate(zip(sources.documents, sources.names, strict=True)):
        whole = [Line(0, len(document.text.rstrip()))] if is_line_file(document) else []
        for start, end, _ in document.lines or whole:
            if ledger.is_read(span := Span(position, start, end)) and truth.is_known(ledger, span):
                text = truth.verified(sources, ledger, span)
                lines.append(VerifiedLine(document, name, start, end, text))
    if not lines:
        raise ProoferError("No whole line with coordinates has been read. Export pairs instead.")
    write_lines(lines, outputs, project.log.images)


def _report(name: str, make: Callable[[Sources, Ledger], bytes]) -> "_Writer":
    return lambda project, outputs, _: outputs.write(name, make(project.sources, project.ledger))


_Writer = Callable[[Exportable, Outputs, Progress], object]
_WRITERS: dict[str, _Writer] = {
    "text": _text,
    **{kind: partial(_edition, kind) for kind in SUFFIXES},
    "jsonl": _report("truth.jsonl", reports.json_lines),
    "pairs": _pairs,
    "changes": _report("changes.csv", reports.change_report),
    "lines": _lines,
    "rules": _report("rules.tsv", reports.rule_file),
}
