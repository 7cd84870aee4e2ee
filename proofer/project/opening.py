"""Opening a project: a new one, or one to resume."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from proofer import formats
from proofer.collector import collector_paused
from proofer.errors import ProoferError
from proofer.progress import Progress, unwatched
from proofer.project import pages
from proofer.project.book import Book
from proofer.project.events import Kind
from proofer.project.log import Log
from proofer.project.project import Project
from proofer.project.store import Store, is_store
from proofer.project.worker import Worker
from proofer.scans.tesseract import with_ocr

if TYPE_CHECKING:
    from proofer.engine.engine import Engine

PathLike = str | os.PathLike[str]


def default_store(paths: Sequence[Path]) -> Path:
    """`<input>.proofer`, beside the first input."""
    first = Path(os.path.normpath(paths[0].absolute()))
    return first.parent / f"{first.name}.proofer"


@collector_paused()
def open_project(
    paths: PathLike | Iterable[PathLike] = (),
    store: PathLike | None = None,
    language: str | None = None,
    *,
    model: PathLike | None = None,
    second: PathLike | None = None,
    encoding: str | None = None,
    images: PathLike | None = None,
    neural: bool | None = None,
    reread: bool = False,
    read_only: bool = False,
    background: bool = False,
    engine: "Engine | None" = None,
    progress: Progress = unwatched,
) -> Project:
    """Open files and folders for proofreading, or with no `paths`, a store alone.

    Files that the store has not seen join it. One that has changed is refused unless `reread`
    is set. `language`, `model`, `second`, `images` and `neural` are remembered. With
    `background`, the engine runs in another process and nothing waits for it: see `poll`.
    """
    inputs = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    if store is None and len(inputs) == 1 and is_store(inputs[0]):
        store = inputs.pop()
    if store is None and not inputs:
        raise ProoferError("There is nothing to open. Name the files to proofread, or a store.")
    path = default_store(inputs) if store is None else Path(store)
    if not path.exists() and (read_only or not inputs):
        raise ProoferError(f"{path}: no such store. Check the path, or open the OCR files first.")

    with ExitStack() as opened:
        worker = opened.enter_context(closing(Worker(path.absolute()))) if background else None
        if worker and not path.exists():
            worker.start()  # it loads the engine while the files are read

        # Whatever can be refused is read before a new store is made, so that none is left behind.
        setup = _setup(path, language, images, neural)
        trained = _read_model(Path(model)) if model else None
        inputs = with_ocr(inputs, path.with_suffix(".ocr"), language, progress)
        files, seconds = None, []
        if inputs and (second or reread or encoding or not path.exists()):
            files = formats.read_book(inputs, encoding, progress)
            seconds = pages.read_seconds(files, Path(second)) if second else []

        database = opened.enter_context(closing(Store(path, read_only)))
        with _distrusting(database):
            if inputs and not (files or pages.holds_all(database, inputs)):
                files = formats.read_book(inputs, encoding, progress)
            book = Book(database, pages.admit(database, files, seconds, reread) if files else {})
            log = Log(database, book)
            _remember(log, setup, trained)
            project = Project(book, log, worker, progress, engine)
        project.failures = files.failures if files else []
        opened.pop_all()
    return project


@contextmanager
def _distrusting(store: Store) -> Iterator[None]:
    """A store may hold anything, since any SQLite tool can change it."""
    try:
        yield
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError) as error:
        raise store.damaged(error) from error


def _setup(
    store: Path, language: str | None, images: PathLike | None, neural: bool | None
) -> dict[str, Any]:
    setup: dict[str, Any] = {} if neural is None else {"neural": neural}
    if language is not None:
        from proofer.engine.languages import parse_codes

        setup["language"] = "+".join(parse_codes(language))
    if images:
        if not Path(images).is_dir():
            raise ProoferError(f"{images}: no such folder. Give --images the folder of the scans.")
        setup["images"] = pages.relative_path(store, Path(images))
    return setup


def _read_model(path: Path) -> tuple[str, bytes]:
    from proofer.engine.model import Model

    return Model.load(path).language, path.read_bytes()


def _remember(log: Log, setup: dict[str, Any], model: tuple[str, bytes] | None) -> None:
    known = {"neural": False, **log.latest(Kind.SETUP)}
    if known | setup != known:
        log.append(Kind.SETUP, data=known | setup)
    if model and [model[1]] != [log.attachment(event) for event in log.of(Kind.MODEL)[-1:]]:
        log.append(Kind.MODEL, data={"language": model[0]}, attachment=model[1])
