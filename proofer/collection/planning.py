"""Turning a tree into tasks, reading no more of it than the next task needs."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from proofer import formats
from proofer.collection import parts
from proofer.collection.journal import Journal
from proofer.collection.run import Run
from proofer.collection.tasks import File, Result, Settings, correct_files, correct_stretch, shifted
from proofer.collection.workers import Task
from proofer.document import Document, Edit

# Sharing a long file out means parsing it here, which many would turn into a bottleneck. So one
# that is less than this share of the run goes whole to a worker, which cuts it in the same way.
_LARGE_SHARE = 1 / 32


class Part(NamedTuple):
    task: Task
    entry: Path  # in the journal
    paths: dict[str, Path]  # its files, by name
    size: float  # in bytes of input
    deliver: Callable[[Result, bool], None]  # also told whether an earlier run did the work


class Planner:
    def __init__(self, run: Run, settings: Settings, second: Path | None, journal: Journal) -> None:
        self.run, self.settings, self.second, self.journal = run, settings, second, journal
        self.seconds = 0

    def parts(self) -> Iterator[Part]:
        for book in self.run.books():
            for paths, is_long in parts.group_files(book, self.settings.encoding):
                files = []
                for path in paths:
                    with self.run.attempt():
                        files.append(self._load(path, book[path]))
                if files and is_long and len(files[0].data) > _LARGE_SHARE * self.run.size:
                    with self.run.attempt():
                        yield from self._stretches(files[0])
                elif files:
                    yield self._whole(files)

    def _load(self, path: Path, name: str) -> File:
        data = formats.load(path)
        second = formats.read_second(Document(path, ""), name, self.second) if self.second else None
        self.seconds += second is not None
        return File(path, name, data, second, self.run.allows_blanks)

    def _whole(self, files: list[File]) -> Part:
        def deliver(result: Result, recalled: bool) -> None:
            self.run.report.resumed += len(result.checksums) * recalled

        ingredients = (
            ingredient
            for file in files
            for ingredient in (os.fsencode(file.name), file.data, file.second or "")
        )
        task = partial(correct_files, self.settings, files)
        paths, size = {file.name: file.path for file in files}, sum(len(f.data) for f in files)
        return Part(task, self.journal.entry(ingredients), paths, size, deliver)

    def _stretches(self, file: File) -> Iterator[Part]:
        """The parts of one long file, which is written when the last of them comes back."""
        document = formats.read(file.path, file.data, self.settings.encoding)
        count = parts.part_count(len(document.text))
        edits: list[Edit] = []
        recalls: list[bool] = []

        def deliver(offset: int, result: Result, recalled: bool) -> None:
            edits.extend(shifted(result.edits, offset))
            recalls.append(recalled)
            if len(recalls) == count:
                with self.run.attempt():
                    self.run.write_edited(document, file.name, sorted(edits))
                    self.run.report.resumed += all(recalls)

        whole = self.journal.entry([file.data, file.second or ""]).stem
        for offset, stretch, second in parts.cut(document, file.second):
            task = partial(correct_stretch, self.settings, stretch, second)
            entry = self.journal.entry([whole, f"{offset}+{len(stretch.text)}"])
            size = len(file.data) / count
            yield Part(task, entry, {file.name: file.path}, size, partial(deliver, offset))
