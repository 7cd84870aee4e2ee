"""Opening a project: a new one, or one to resume."""

import getpass
import os
import unicodedata
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from proofer import formats
from proofer.collector import collector_paused
from proofer.errors import ProoferError
from proofer.progress import Progress, unwatched
from proofer.project.analysis.findings import Tuning
from proofer.project.analysis.learners import BackgroundLearner, WaitingLearner, tuning_of
from proofer.project.analysis.rereading import Rereading
from proofer.project.analysis.training import Trainer
from proofer.project.analysis.worker import Worker
from proofer.project.events import Kind
from proofer.project.project import Project
from proofer.project.queue.order import Scope
from proofer.project.steps import Steps
from proofer.project.storage import importing
from proofer.project.storage.ledger import Ledger
from proofer.project.storage.log import Log
from proofer.project.storage.readings import Readings
from proofer.project.storage.sources import Sources
from proofer.project.storage.store import Store, absolute, is_store, relative_path
from proofer.readers import ChatModel, Readers
from proofer.readers.first_ocr import with_ocr
from proofer.wording import one_line

if TYPE_CHECKING:
    from proofer.engine.engine import Engine

PathLike = str | os.PathLike[str]


def default_store(paths: Sequence[Path]) -> Path:
    """`<input>.proofer`, beside the first input."""
    first = absolute(paths[0])
    return first.parent / f"{first.name}.proofer"


@collector_paused()
def open_project(
    paths: PathLike | Iterable[PathLike] = (),
    store: PathLike | None = None,
    language: str | None = None,
    *,
    model: PathLike | None = None,
    second: PathLike | Iterable[PathLike] | None = None,
    encoding: str | None = None,
    file_group: str | None = None,
    images: PathLike | None = None,
    neural: bool | None = None,
    precision: float | None = None,
    scans: bool = True,
    llm: ChatModel | None = None,
    author: str | None = None,
    pages: str | None = None,
    changes_by: str | None = None,
    reread: bool = False,
    read_only: bool = False,
    background: bool = False,
    engine: "Engine | None" = None,
    progress: Progress = unwatched,
) -> Project:
    """Open files and folders for proofreading, or with no `paths`, a store alone.

    Files that the store has not seen join it. One that has changed is refused unless `reread`
    is set. `language`, `model`, `second`, `file_group`, `images`, `neural` and `precision` are
    remembered. `pages` and `changes_by` confine the questions until the project is closed.
    The scans are read again unless `scans` is False, and `llm` is asked if it is given. What
    they read is kept. With `background` nothing waits for the engine: see `poll`. A given
    `engine` is used as it is, whatever model and dictionaries the store has.
    """
    inputs = _listed(paths)
    if store is None and len(inputs) == 1 and is_store(inputs[0]):
        store = inputs.pop()
    if store is None and not inputs:
        raise ProoferError("There is nothing to open. Name the files to proofread, or a store.")
    path = default_store(inputs) if store is None else Path(store)
    is_new = not os.path.exists(path)  # noqa: PTH110 (Path.exists can raise)
    if is_new and (read_only or not inputs):
        raise ProoferError(f"{path}: no such store. Check the path, or open the OCR files first.")

    with ExitStack() as opened:
        worker = opened.enter_context(closing(Worker(local=bool(engine)))) if background else None
        if worker and is_new:
            worker.prepare("proofer.engine.engine")  # while the files are read

        # Whatever can be refused is read before a new store is made, so that none is left behind.
        author, setup = _author(author), _setup(path, language, images, neural, file_group)
        Tuning(precision=precision).checked()
        notices: list[str] = []
        trained = _read_model(Path(model)) if model else None
        inputs = with_ocr(inputs, path.with_suffix(".ocr"), language, progress, notices.append)
        database = None if is_new else opened.enter_context(closing(Store(path, read_only)))
        files, seconds, is_held = None, [], False
        if database and inputs:
            file_group = file_group or importing.file_group(database)
            if not (second or reread or encoding):
                is_held = importing.holds_all(database, inputs, file_group)
        if inputs and not is_held:
            files = importing.read_book(inputs, encoding, progress, file_group)
            seconds = [importing.read_seconds(files, at, encoding) for at in _listed(second or ())]

        database = database or opened.enter_context(closing(Store(path)))
        first = seconds[0] if seconds else []
        admitted = importing.admit(database, files, first, reread, bool(encoding)) if files else {}
        sources = Sources(database, admitted)
        if not sources.documents:
            raise ProoferError(f"{path} has no pages. Repeat the command that was making it.")
        log = Log(database, sources, author)
        _remember(log, setup, trained, precision)
        readings = Readings(sources, log)
        if files:
            notices += files.notices
            _keep_further_seconds(sources, readings, files, seconds)
        # What was read before is needed again only to tell a language model where to look.
        scans &= reread or not readings.scans_are_read or bool(llm and llm.doubtful_only)
        readers = Readers(False) if read_only else Readers(scans, llm, log.images)
        ledger, trainer = Ledger(sources, log.live), Trainer(sources, engine)
        chosen = None if pages is None else sources.select(pages)
        scope = Scope(pages or "", chosen, _known(changes_by, log))
        parts = log, ledger, Rereading(readings, readers, notices), trainer
        learner = BackgroundLearner(*parts, worker) if worker else WaitingLearner(*parts, progress)
        project = Project(Steps(sources, log, ledger, learner, scope), readings, engine)
        project.failures = files.failures if files else []
        project.notices = notices
        opened.pop_all()
    return project


def _listed(paths: PathLike | Iterable[PathLike]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))


def _author(name: str | None) -> str:
    if name is None:
        with suppress(KeyError, OSError):  # a container's user may have no name
            return one_line(getpass.getuser())
        return "user"
    if not (isinstance(name, str) and name.strip() and name.isprintable()):
        raise ProoferError(f"{name!r} is no name. Give --author a name, on one line.")
    return unicodedata.normalize("NFC", name.strip())


def _known(name: str | None, log: Log) -> str | None:
    if name is not None and (name := _author(name)) not in (authors := log.authors):
        known = f"Name one of {', '.join(authors)}." if authors else "Leave out --changes-by."
        raise ProoferError(f"{name} has decided nothing in {log.store.path.name}. {known}")
    return name


def _setup(
    store: Path,
    language: str | None,
    images: PathLike | None,
    neural: bool | None,
    file_group: str | None,
) -> dict[str, Any]:
    if language is not None:
        from proofer.engine.languages.description import describe_all

        language = "+".join(each.code for each in describe_all(language)) or language
    if images and not Path(images).is_dir():
        raise ProoferError(f"{images}: no such folder. Give --images the folder of the scans.")
    folder = relative_path(store, Path(images)) if images else None
    setup = {"language": language, "images": folder, "neural": neural, "file_group": file_group}
    return {name: value for name, value in setup.items() if value is not None}


def _read_model(path: Path) -> tuple[str, bytes]:
    from proofer.engine.model import Model

    return Model.load(path).language, path.read_bytes()


def _remember(
    log: Log, setup: dict[str, Any], model: tuple[str, bytes] | None, precision: float | None
) -> None:
    known = {"neural": False, **log.setup}
    if known | setup != known:
        log.append(Kind.SETUP, data=log.setup | setup)
    if model and [model[1]] != [log.attachment(event) for event in log.of(Kind.MODEL)[-1:]]:
        log.append(Kind.MODEL, data={"language": model[0]}, attachment=model[1])
    tuning = tuning_of(log)
    if precision and (tuning.threshold, tuning.precision) != (None, precision):
        log.append(Kind.TUNING, data=Tuning(None, tuning.weights, precision).checked()._asdict())


def _keep_further_seconds(
    sources: Sources, readings: Readings, files: formats.Book, seconds: list[list[str | None]]
) -> None:
    """The first --second has a column of its own."""
    for place, texts in enumerate(seconds[1:], 1):
        for document, text in zip(files.documents, texts, strict=True):
            if text and document in sources.imported:
                readings.keep(sources.imported.index(document), formats.second_reading(place, text))
