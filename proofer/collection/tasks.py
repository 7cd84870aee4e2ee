"""What a worker does with a part. A task touches none of the user's files, so it runs anywhere."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from proofer import formats
from proofer.collection.audit.changes import Audit, AuditedPage, BookSummary, audits_of, pages_of
from proofer.collection.parts import cut, part_count
from proofer.collection.settings import Settings
from proofer.document import Document, Edit
from proofer.engine.findings import Reading
from proofer.errors import ProoferError
from proofer.formats.books.reading import unread_pages
from proofer.progress import Progress, unwatched

CORRECTING = "Correcting"


class File(NamedTuple):
    path: Path
    name: str
    data: bytes
    readings: list[Reading]
    may_be_blank: bool


@dataclass
class Result:
    """What became of a part."""

    engines: dict[str, str] = field(default_factory=dict)  # their fingerprints, by language
    summary: BookSummary = field(default_factory=lambda: BookSummary(""))
    audit: Audit = field(default_factory=lambda: Audit([], []))  # of a stretch of a long file
    # The rest is of whole files, by their names.
    edit_counts: dict[str, int] = field(default_factory=dict)
    checksums: dict[str, dict[str, str]] = field(default_factory=dict)  # by the output's name
    edits: dict[str, list[Edit]] = field(default_factory=dict)  # for an edition
    pages: dict[str, list[AuditedPage]] = field(default_factory=dict)  # for a report
    failures: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


Outcome = tuple[Result, dict[str, bytes]]
"""A result, and the contents of the outputs that it lists."""


def correct_files(settings: Settings, files: list[File], progress: Progress = unwatched) -> Outcome:
    result = Result()
    documents, readable = [], []
    for file in files:
        try:
            documents.append(
                formats.read(file.path, file.data, settings.encoding, file.may_be_blank)
            )
            readable.append(file)
        except ProoferError as error:
            result.failures.append(str(error))
    if not readable:
        return result, {}

    readings = [file.readings for file in readable]
    if len(documents) == 1 and part_count(len(documents[0].text)) > 1:
        audits = [Audit([], [])]
        for offset, stretch, others in cut(documents[0], readings[0]):
            audits[0].add(_analyse(settings, [stretch], [others], result, progress)[0], offset)
    else:
        audits = _analyse(settings, documents, readings, result, progress)
    contents: dict[str, bytes] = {}
    for file, document, audit in zip(readable, documents, audits, strict=True):
        contents |= finish(settings, document, file.name, audit, result)
    return result, contents


def correct_stretch(
    settings: Settings, stretch: Document, readings: list[Reading], progress: Progress = unwatched
) -> Outcome:
    result = Result()
    (result.audit,) = _analyse(settings, [stretch], [readings], result, progress)
    return result, {}


def finish(
    settings: Settings, document: Document, name: str, audit: Audit, result: Result
) -> dict[str, bytes]:
    """A corrected document's outputs, which are entered in `result`."""
    edits = audit.edits()
    try:
        outputs = {} if settings.edition else formats.outputs_of(document, name, edits)
    except ProoferError as error:
        result.failures.append(f"{document.path}: {error}")
        return {}
    result.edit_counts[name] = len(edits)
    result.checksums[name] = {output: checksum(data) for output, data in outputs.items()}
    if settings.edition:
        result.edits[name] = edits
    else:
        result.notices += filter(None, [formats.encoding_notice(document, edits)])
    result.notices += unread_pages(document)
    if settings.explains:
        result.pages[name] = list(pages_of(document, name, audit))
    return outputs


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _analyse(
    settings: Settings,
    documents: list[Document],
    readings: Sequence[Sequence[Reading]],
    result: Result,
    progress: Progress,
) -> list[Audit]:
    """One for each document. The totals, and the engine that was used, are noted in `result`."""
    language = settings.language_of(documents, result.notices)
    engine = settings.engine(language, progress)
    engine.progress = lambda _, done: progress(CORRECTING, done)
    analysis = engine.analyse(documents, readings=readings)
    analysis = analysis.tuned(settings.threshold, precision=settings.precision)
    audits = audits_of(analysis, documents, settings.explains)
    estimates = [estimate for audit in audits for estimate in audit.estimates]
    before, left = sum(it.before for it in estimates), sum(it.left for it in estimates)
    result.summary.add(BookSummary("", [language], analysis.word_count, 0, before, left))
    result.engines[language] = engine.fingerprint
    return audits
