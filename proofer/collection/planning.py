"""Turning a tree into tasks, reading no more of it than the next task needs."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

from proofer import formats
from proofer.collection import parts
from proofer.collection.audit.changes import Audit
from proofer.collection.journal import Journal
from proofer.collection.loading import Loader
from proofer.collection.run import Run
from proofer.collection.settings import Settings
from proofer.collection.tasks import File, Outcome, Result, correct_files, correct_stretch, finish
from proofer.collection.workers import Task

# Sharing a long file out means parsing it here, which many would turn into a bottleneck. So one
# that is less than this share of the run goes whole to a worker, which cuts it in the same way.
_LARGE_SHARE = 1 / 32


class Part(NamedTuple):
    book: formats.Listing
    number: int  # in the order of the run
    task: Task
    entry: Path  # in the journal
    paths: dict[str, Path]  # its files, by name
    size: float  # in bytes of input
    # For a stretch of a long file: takes its result, and gives the file's once all are back.
    assemble: Callable[[Result], Outcome | None] | None = None


class Planner:
    def __init__(self, run: Run, settings: Settings, loader: Loader, journal: Journal) -> None:
        self.run, self.settings, self.loader, self.journal = run, settings, loader, journal
        self._numbers = count()

    def parts(self) -> Iterator[Part]:
        for book in self.run.books():
            load = self.loader.for_book(book)
            sources = (source.path for source in book.sources)
            for paths, is_long in parts.group_files(sources, self.settings.encoding):
                files = []
                for path in paths:
                    with self.run.attempt(path):
                        files.append(load(path))
                if files and is_long and len(files[0].data) > _LARGE_SHARE * self.run.size:
                    with self.run.attempt(paths[0]):
                        yield from self._stretches(book, files[0])
                elif files:
                    yield self._whole(book, files)

    def _whole(self, book: formats.Listing, files: list[File]) -> Part:
        task = partial(correct_files, self.settings, files)
        entry = self.journal.entry(item for file in files for item in _ingredients(file))
        paths, size = {file.name: file.path for file in files}, sum(len(f.data) for f in files)
        return Part(book, next(self._numbers), task, entry, paths, size)

    def _stretches(self, book: formats.Listing, file: File) -> Iterator[Part]:
        document = formats.read(file.path, file.data, self.settings.encoding)
        total = parts.part_count(len(document.text))
        audit, result, returned = Audit([], []), Result(), count(1)

        def assemble(offset: int, stretch: Result) -> Outcome | None:
            audit.add(stretch.audit, offset)
            result.summary.add(stretch.summary)
            result.notices += stretch.notices
            if next(returned) < total:
                return None
            return result, finish(self.settings, document, file.name, audit, result)

        whole = self.journal.entry(_ingredients(file)).stem
        paths, size = {file.name: file.path}, len(file.data) / total
        for offset, stretch, readings in parts.cut(document, file.readings):
            task = partial(correct_stretch, self.settings, stretch, readings)
            entry = self.journal.entry([whole, f"{offset}+{len(stretch.text)}"])
            number = next(self._numbers)
            yield Part(book, number, task, entry, paths, size, partial(assemble, offset))


def _ingredients(file: File) -> Iterable[str | bytes]:
    return os.fsencode(file.name), file.data, ascii(file.readings)
