"""Writing what a part came to, and entering it in the run's report."""

from concurrent.futures import ThreadPoolExecutor

from proofer.collection.audit import BookSummary
from proofer.collection.planning import Part
from proofer.collection.report_file import ReportFile
from proofer.collection.run import Run
from proofer.collection.tasks import Result

_WRITES_AT_ONCE = 8  # each mostly waits for the disk


class Delivery:
    def __init__(self, run: Run, report_file: ReportFile | None) -> None:
        self._run, self._report_file = run, report_file

    def take(self, part: Part, result: Result, contents: dict[str, bytes] | None) -> None:
        """With no `contents`, an earlier run has written them."""
        report, names = self._run.report, list(result.checksums)
        if contents is None:
            report.resumed += len(names)
        elif not self._run.dry:
            names = self._write(part, result, contents)
        changes = sum(result.edit_counts[name] for name in names)
        report.files += len(names)
        report.edits += changes
        report.failures += result.failures
        report.notices += result.notices
        if names:
            summary = report.books.setdefault(part.book, BookSummary(part.book))
            summary.add(result.summary)
            summary.changes += changes
        if self._report_file:
            pages = [page for name in names for page in result.pages[name]]
            self._report_file.add(part.book, part.number, pages)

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
