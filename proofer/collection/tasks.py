"""What a worker does with a part. A task touches none of the user's files, so it runs anywhere."""

import hashlib
from copy import copy
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from uuid import UUID, uuid4

from proofer import formats
from proofer.collection.parts import cut, part_count
from proofer.document import Document, Edit
from proofer.errors import ProoferError
from proofer.progress import Progress, unwatched

if TYPE_CHECKING:
    from proofer.engine.engine import Engine

CORRECTING = "Correcting"

_ENGINES_KEPT = 2
_TELLING = 200  # characters; in fewer, the language is a guess


@dataclass(frozen=True)
class Settings:
    language: str | None = None  # detected in each part if None
    model: bytes | None = field(default=None, repr=False)
    encoding: str | None = None
    neural: bool = False
    threshold: float | None = None
    language_is_assumed: bool = False  # it is the model's, and the text may have another
    # A cluster's workers outlive a run, and the user's dictionaries may change before the next.
    run: UUID = field(default_factory=uuid4, repr=False)

    def with_model(self, path: Path | None) -> "Settings":
        """With the model in this file, and its language unless one is named."""
        if path is None:
            return self
        from proofer.engine.model import Model

        model = Model.load(path)
        return replace(
            self,
            language=self.language or model.language,
            model=path.read_bytes(),
            language_is_assumed=not self.language,
        )

    def engine(self, language: str, progress: Progress = unwatched) -> "Engine":
        """Making one takes longer than correcting a page, so a process keeps the last few."""
        from proofer.engine.engine import Engine
        from proofer.engine.model import Model

        kept = _place_for_engine(self, language)
        if not kept:
            model = Model.from_bytes(self.model) if self.model else None
            kept.append(Engine(language, model, neural=self.neural, progress=progress))
        return copy(kept[0])


@lru_cache(_ENGINES_KEPT)
def _place_for_engine(settings: Settings, language: str) -> list["Engine"]:
    return []


class File(NamedTuple):
    path: Path
    name: str
    data: bytes
    second: str | None
    may_be_blank: bool


class Result(NamedTuple):
    """What became of a part, in types that JSON keeps."""

    engines: dict[str, str]  # the fingerprints of those used, by language
    edit_count: int
    edits: list[Edit]  # of a stretch; whole files come back written
    checksums: dict[str, dict[str, str]]  # of the outputs, by their file's name and their own
    failures: list[str]
    notices: list[str]


Outcome = tuple[Result, dict[str, bytes]]
"""A result, and the contents of the outputs that it lists."""


def correct_files(settings: Settings, files: list[File], progress: Progress = unwatched) -> Outcome:
    result = Result({}, 0, [], {}, [], [])
    documents, readable = [], []
    for file in files:
        try:
            document = formats.read(file.path, file.data, settings.encoding, file.may_be_blank)
            documents.append(document)
            readable.append(file)
        except ProoferError as error:
            result.failures.append(str(error))
    if not readable:
        return result, {}

    seconds = [file.second for file in readable]
    if len(documents) == 1 and part_count(len(documents[0].text)) > 1:
        found: list[list[Edit]] = [[]]
        for offset, stretch, second in cut(documents[0], seconds[0]):
            (edits,) = _analyse(settings, [stretch], [second], result, progress)
            found[0] += shifted(edits, offset)
    else:
        found = _analyse(settings, documents, seconds, result, progress)
    contents: dict[str, bytes] = {}
    edit_count = 0
    for file, document, edits in zip(readable, documents, found, strict=True):
        try:
            outputs = formats.outputs_of(document, file.name, edits)
        except ProoferError as error:
            result.failures.append(f"{file.path}: {error}")
            continue
        contents |= outputs
        edit_count += len(edits)
        result.checksums[file.name] = {name: checksum(data) for name, data in outputs.items()}
        result.notices.extend(filter(None, [formats.encoding_notice(document, edits)]))
    return result._replace(edit_count=edit_count), contents


def correct_stretch(
    settings: Settings, stretch: Document, second: str | None, progress: Progress = unwatched
) -> Outcome:
    result = Result({}, 0, [], {}, [], [])
    (edits,) = _analyse(settings, [stretch], [second], result, progress)
    return result._replace(edit_count=len(edits), edits=edits), {}


def shifted(edits: list[Edit], offset: int) -> list[Edit]:
    return [Edit(start + offset, end + offset, text) for start, end, text in edits]


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _analyse(
    settings: Settings,
    documents: list[Document],
    seconds: list[str | None],
    result: Result,
    progress: Progress,
) -> list[list[Edit]]:
    """Each document's edits. The engine that found them is noted in `result`."""
    language = _language(settings, documents, result.notices)
    engine = settings.engine(language, progress)
    engine.progress = lambda _, done: progress(CORRECTING, done)
    analysis = engine.analyse(documents, seconds).tuned(settings.threshold)
    result.engines[language] = engine.fingerprint
    return [analysis.edits(number) for number in range(len(documents))]


def _language(settings: Settings, documents: list[Document], notices: list[str]) -> str:
    from proofer.engine.languages import detect_language
    from proofer.engine.languages.description import NO_DICTIONARY

    given = settings.language
    if given and (given == NO_DICTIONARY or not settings.language_is_assumed):
        return given
    text = "\n".join(page.text for page in documents)
    detected = detect_language(text)
    if given and len(text) >= _TELLING and set(given.split("+")).isdisjoint(detected.split("+")):
        notices.append(
            f"{documents[0].path} reads as {detected}, but was corrected as {given}, the model's "
            f"language. If that is wrong, leave out --model or give --lang {detected}."
        )
    return given or detected
