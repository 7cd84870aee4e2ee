"""The other readings of a run's pages: second engines' files, the scans and a language model.

They are gathered in this process, which has the files, the cache and any key, and travel with
the tasks. So a cluster's result is the same, and the screen finds the same readings cached.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from proofer import formats, readers
from proofer.collection.run import Run
from proofer.collection.settings import Settings
from proofer.collection.tasks import File
from proofer.document import Document, Page
from proofer.errors import ProoferError
from proofer.formats.books.listing import images_named
from proofer.formats.books.reading import with_scan
from proofer.progress import Progress
from proofer.scans.images import find_image, series_for
from proofer.zips import is_file, size_of

# A reader is chosen for a whole book, as on the screen, unless the book would not fit in memory.
_FILES_AT_ONCE = 2000


class Loader:
    """Loads each file with all its other readings."""

    def __init__(
        self,
        run: Run,
        settings: Settings,
        seconds: Sequence[Path],
        further: readers.Readers,
        jobs: int | None,
        progress: Progress,
    ) -> None:
        self._run, self._settings, self._seconds = run, settings, seconds
        self._further, self._jobs, self._progress = further, jobs, progress
        self.images, self.unused_seconds = further.images, set(seconds)

    def for_book(self, book: formats.Listing) -> Callable[[Path], File]:
        places = {source.path: place for place, source in enumerate(book.sources)}
        is_read_again = self._further.llm or (self._further.scans and self._may_have_scans(book))

        @lru_cache(2)
        def batch(number: int) -> dict[Path, readers.Result]:
            sources = book.sources[number * _FILES_AT_ONCE :][:_FILES_AT_ONCE]
            return self._read_again(book.title, sources) if is_read_again else {}

        def load(path: Path) -> File:
            file = self._with_seconds(book.sources[places[path]])
            found = batch(places[path] // _FILES_AT_ONCE).get(path, readers.Result(0))
            return file._replace(readings=[*file.readings, *found.readings])

        return load

    def _with_seconds(self, source: formats.Source) -> File:
        data, readings = formats.load(source.path), []
        for place, folder in enumerate(self._seconds):
            page = Document(source.path, "")
            if text := formats.read_second(page, source.name, folder, self._settings.encoding):
                readings.append(formats.second_reading(place, text))
                self.unused_seconds.discard(folder)
        return File(source.path, source.name, data, readings, self._run.allows_blanks)

    def documents(self, title: Path, sources: list[formats.Source], placed: bool) -> list[Document]:
        """If they are to be `placed`, those with no boxes get the lines found on their scans."""
        documents = [self._parsed(source) for source in sources]
        if not (placed and self._further.scans):
            return documents
        results = self._results(title, documents, replace(self._further, llm=None))  # cached
        return [result.placed(page) for page, result in zip(documents, results, strict=True)]

    def _read_again(self, title: Path, sources: list[formats.Source]) -> dict[Path, readers.Result]:
        documents = []
        for done, source in enumerate(sources):
            self._progress("Reading the files", done / len(sources))
            with suppress(ProoferError):  # which its task will report
                documents.append(self._parsed(source))
        results = self._results(title, documents, self._further) if documents else []
        return {document.path: result for document, result in zip(documents, results, strict=True)}

    def _results(
        self, title: Path, documents: list[Document], further: readers.Readers
    ) -> list[readers.Result]:
        return readers.read_all(
            documents,
            self._settings.language_of(documents, []),
            further,
            jobs=self._jobs,
            progress=self._progress,
            notify=lambda notice: self._run.report.notices.append(f"{title}: {notice}"),
        )

    def _may_have_scans(self, book: formats.Listing) -> bool:
        """Parsing every book here, only to find no scan, would keep the workers waiting."""
        middle = book.sources[len(book.sources) // 2]
        if self.images or book.has_images or any(it.format == "pdf" for it in book.sources):
            return True
        documents = [Document(middle.path, "", pages=(Page(0, 0),))]
        with suppress(ProoferError):
            if is_file(middle.path) and any(images_named(formats.load(middle.path))):
                documents.append(self._parsed(middle))
        is_series = series_for(middle.path, size_of(middle.path))
        return bool(is_series) or any(find_image(document, 0) for document in documents)

    def _parsed(self, source: formats.Source) -> Document:
        document = formats.read(source.path, None, self._settings.encoding, may_be_blank=True)
        return with_scan(document, source)
