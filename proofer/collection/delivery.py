"""Writing what a part came to, and entering it in the run's report."""

from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from proofer.collection.audit.changes import BookSummary
from proofer.collection.audit.report_file import ReportFile
from proofer.collection.binding import Binder
from proofer.collection.planning import Part
from proofer.collection.run import Run
from proofer.collection.tasks import Result

_WRITES_AT_ONCE = 8  # each mostly waits for the disk


class Delivery:
    def __init__(self, run: Run, report_file: ReportFile | None, binder: Binder | None) -> None:
        self._run, self._report_file, self._binder = run, report_file, binder

    def expect(self, part: Part) -> None:
        if self._binder:
            self._binder.expect(part.book)

    def take(self, part: Part, result: Result, contents: dict[str, bytes] | None) -> None:
        """With no `contents`, an earlier run has written them."""
        report, names, title = self._run.report, list(result.checksums), str(part.book.title)
        if contents and not self._run.dry:
            names = self._write(part, result, contents)
        changes = sum(result.edit_counts[name] for name in names)
        if self._binder:
            self._binder.add(part.book, result)
        else:
            report.resumed += len(names) * (contents is None)
            report.files += len(names)
            report.edits += changes
        report.failures += result.failures
        report.notices += result.notices
        if names:
            summary = report.books.setdefault(title, BookSummary(title))
            summary.add(result.summary)
            summary.changes += changes
        if self._report_file:
            pages = [page for name in names for page in result.pages[name]]
            self._report_file.add(title, part.number, pages)

    def finish_all_but(self, unfinished: Iterable[Part]) -> None:
        if self._binder:
            self._binder.bind_all_but({part.book for part in unfinished})

    def _write(self, part: Part, result: Result, contents: dict[str, bytes]) -> list[str]:
        """The names of those files that could be written."""

        def write(name: str) -> None:
            for output in result.checksums[name]:
                self._run.outputs.write(output, contents[output])

        written, writers = [], ThreadPoolExecutor(_WRITES_AT_ONCE)
        try:
            for name, writing in [(name, writers.submit(write, name)) for name in result.checksums]:
                with self._run.attempt(part.paths[name]):
                    writing.result()
                    written.append(name)
        finally:
            writers.shutdown(cancel_futures=True)
        return written
