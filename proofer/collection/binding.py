"""Making one file of each book, a PDF, running text or an e-book, once all its parts are back."""

import os
from collections.abc import Collection
from itertools import count
from pathlib import Path, PurePosixPath

from proofer import editions, formats
from proofer.collection.loading import Loader
from proofer.collection.run import Run
from proofer.collection.tasks import Result
from proofer.document import Edit
from proofer.errors import ProoferError
from proofer.formats.books.contents import subject
from proofer.formats.folders import is_image, is_pdf, uncompressed
from proofer.progress import Progress


class Binder:
    def __init__(self, run: Run, kind: str, loader: Loader, progress: Progress) -> None:
        self._run, self._kind, self._loader, self._progress = run, kind, loader, progress
        self._waiting: dict[formats.Listing, dict[str, list[Edit]]] = {}
        self._taken: set[str] = set()
        self._names: dict[formats.Listing, str] = {}

    def expect(self, book: formats.Listing) -> None:
        """Books are named in the order of the run, whichever finishes first."""
        if book not in self._waiting:
            stem = _stem(book)
            names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
            name = next(name for name in names if name.casefold() not in self._taken)
            self._taken.add(name.casefold())
            self._names[book], self._waiting[book] = name, {}

    def add(self, book: formats.Listing, result: Result) -> None:
        self._waiting[book] |= result.edits

    def bind_all_but(self, unfinished: Collection[formats.Listing]) -> None:
        for book in [book for book in self._waiting if book not in unfinished]:
            name, edits = self._names.pop(book), self._waiting.pop(book)
            if edits:
                with self._run.attempt(book.title):
                    self._bind(book, name, edits)

    def _bind(self, book: formats.Listing, name: str, edits: dict[str, list[Edit]]) -> None:
        report = self._run.report
        sources = [source for source in book.sources if source.name in edits]
        documents = self._loader.documents(book.title, sources, placed=self._kind == "pdf")
        manuscript = editions.Manuscript(
            documents,
            [edits[source.name] for source in sources],
            PurePosixPath(name).name,
            min(report.books[str(book.title)].languages),
            self._loader.images,
        )
        with self._run.outputs.open(name + editions.SUFFIXES[self._kind]) as file:
            try:
                notices = editions.write_edition(self._kind, manuscript, file, self._progress)
            except ProoferError as error:
                raise ProoferError(f"{book.title}: {error}") from None
        report.notices += [f"{book.title}: {notice}" for notice in notices]
        report.files += 1
        report.edits += sum(map(len, edits.values()))


def _stem(book: formats.Listing) -> str:
    """The book's place in the output tree: `news/1850` for the pages in `shelf/news/1850`."""
    first = book.sources[0]
    if book.title == first.path:
        return uncompressed(PurePosixPath(first.name)).with_suffix("").as_posix()
    folder = book.title.parent if book.title == book.mets else book.title
    place = PurePosixPath(first.name).parts[: -len(first.path.relative_to(folder).parts)]
    if place and not subject(place[-1]):  # `Island/alto` is the book `Island`
        place = place[:-1]
    if book.title == book.mets:
        return "/".join([*place, book.title.stem])
    name = Path(os.path.abspath(folder)).name  # noqa: PTH100
    if name.endswith(".ocr"):  # the first reading of `scans`, or of `book.pdf`
        name = name.removesuffix(".ocr")
        name = Path(name).stem if is_pdf(Path(name)) or is_image(Path(name)) else name
    return "/".join(place) or name.removesuffix(".zip") or "book"
