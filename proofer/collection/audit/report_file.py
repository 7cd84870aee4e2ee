"""The file that lists every change of a run: a table, or a web page."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from proofer.collection.audit import web_page
from proofer.collection.audit.changes import AuditedPage, BookSummary, Change
from proofer.errors import ProoferError
from proofer.files import explained, real_path
from proofer.outputs import Outputs
from proofer.wording import to_csv

COLUMNS = "book file page line start end before ocr correction after probability reason".split()  # noqa: SIM905
_CONTEXT = 40  # characters on either side


class ReportFile:
    """Parts finish in any order and may not fit in memory, so their pages wait in a spool."""

    def __init__(self, path: Path, force: bool, inputs: Iterable[Path]) -> None:
        if path.suffix.lower() not in (".csv", ".html", ".htm"):
            raise ProoferError(f"{path}: a report is CSV or HTML. End its name in .csv or .html.")
        real = real_path(path)
        if not {*map(real_path, inputs)}.isdisjoint([real, *real.parents]):
            raise ProoferError(f"{path} would lie among the inputs. Give --report another place.")
        self.path = path
        self._outputs = Outputs(path.parent, force)
        self._outputs.check(path.name)
        try:  # beside the report, so that a bad place is known before the work and not after it
            path.parent.mkdir(parents=True, exist_ok=True)
            self._spool = tempfile.TemporaryFile(dir=path.parent)  # noqa: SIM115
        except OSError as error:
            raise explained(error, path) from None
        self._places: dict[str, list[tuple[int, int]]] = {}

    def add(self, book: str, part: int, pages: Sequence[AuditedPage]) -> None:
        self._places.setdefault(book, []).append((part, self._spool.tell()))
        try:
            self._spool.write(json.dumps(pages).encode() + b"\n")
            self._spool.flush()
        except OSError as error:
            raise explained(error, self.path) from None

    def write(self, books: Sequence[BookSummary], notes: Sequence[str]) -> None:
        if self.path.suffix.lower() == ".csv":
            pieces = self._table(books)
        else:
            pieces = web_page.render(books, self._pages, notes)
        with self._outputs, self._outputs.open(self.path.name) as file:
            file.writelines(piece.encode() for piece in pieces)

    def close(self) -> None:
        with suppress(OSError):  # what it could not write has been reported
            self._spool.close()

    def _pages(self, book: str) -> Iterator[AuditedPage]:
        for _, place in sorted(self._places.get(book, [])):
            self._spool.seek(place)
            yield from map(restored, json.loads(self._spool.readline()))

    def _table(self, books: Sequence[BookSummary]) -> Iterator[str]:
        yield "\ufeff" + to_csv([COLUMNS])
        for summary in books:
            for page in self._pages(summary.book):
                yield to_csv([summary.book, *row] for row in _rows(page))


def restored(saved: Sequence[object]) -> AuditedPage:
    """A page that has been through JSON."""
    page = AuditedPage._make(saved)
    return page._replace(changes=[Change._make(change) for change in page.changes])


def _rows(page: AuditedPage) -> Iterator[list[object]]:
    line, counted_to = 1, 0
    for start, end, text, probability, reason in page.changes:
        line, counted_to = line + page.text.count("\n", counted_to, start), start
        place = page.file, page.number, line, page.start + start, page.start + end
        before, after = page.text[max(start - _CONTEXT, 0) : start], page.text[end : end + _CONTEXT]
        yield [*place, before, page.text[start:end], text, after, f"{probability:.3f}", reason]
