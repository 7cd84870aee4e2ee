"""One pass from some inputs to an output folder: what it reads, may write, and has to report."""

import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from proofer import formats
from proofer.collection.audit.changes import BookSummary
from proofer.errors import ProoferError
from proofer.files import explained, real_path
from proofer.formats.folders import walk
from proofer.outputs import Outputs
from proofer.zips import is_folder, size_of

UNFINISHED = ".proofer-unfinished"

_DRAFTS = f".{'[0-9a-f]' * 16}.part"
_FILES_HELD = 20_000  # a larger tree is listed again, a book at a time
_WORTH_RESUMING = 2**23  # bytes of input


@dataclass
class Report:
    files: int = 0
    edits: int = 0
    resumed: int = 0  # of the files, those that an earlier run had finished
    failures: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)
    left_out: list[tuple[str, str]] = field(default_factory=list)  # each file, with the reason
    books: dict[str, BookSummary] = field(default_factory=dict)

    def worst_first(self) -> list[BookSummary]:
        return sorted(self.books.values(), key=lambda book: (-book.error_rate, book.book))


class Run:
    """Holds `out` against other runs, and keeps a folder there until its work is done.

    In a dry run `out` is passed over if it lies among the inputs, and nothing is written to it.
    """

    def __init__(
        self,
        inputs: Sequence[Path],
        out: Path,
        also_read: Iterable[Path] = (),
        *,
        force: bool = False,
        file_group: str | None = None,
        images: Path | None = None,
        dry: bool = False,
    ) -> None:
        self.inputs, self.out, self.file_group, self.dry = inputs, out, file_group, dry
        self.untouchable = [*inputs, *also_read]
        self.outputs = Outputs(out, force, self.untouchable)
        self.unfinished = out / UNFINISHED
        self.report = report = Report()
        if not dry:
            self._check_out()
        self.book_count = self.size = file_count = 0
        self._books: list[formats.Listing] | None = []
        for listing in formats.list_books(inputs, file_group, out):
            listing.account_for(lambda scan: _is_below(scan, images))
            self.book_count += bool(listing.sources)
            self.size += sum(size_of(source.path) for source in listing.sources)
            file_count += len(listing.sources)
            if self._books is None or file_count > _FILES_HELD:
                self._books = None
            else:
                self._books.append(listing)
            report.failures += [str(error) for _, error in listing.failures]
            report.notices += listing.notices()
            report.left_out += [(str(p), why) for why, ps in listing.left_out.items() for p in ps]
        self.allows_blanks = file_count > 1 and self.size > 0
        if not self.book_count:
            problem = f"{inputs[0]}: no OCR files here. Give the OCR output, or its folder."
            raise ProoferError(
                next(iter(report.failures), " ".join([problem, *report.notices[:5]]))
            )

    def _check_out(self) -> None:
        if os.path.lexists(self.out) and not self.out.is_dir():
            raise ProoferError(f"{self.out} is a file. Give --out a folder.")
        formats.check_output(self.out, [*self.inputs, *filter(os.path.isdir, self.untouchable)])
        is_inside = not {*map(real_path, self.untouchable)}.isdisjoint(real_path(self.out).parents)
        held = (path for files in walk(self.out) for path in files)
        if is_inside and self.out.exists() and not all(map(self.outputs.was_written, held)):
            raise ProoferError(
                f"{self.out} is inside an input and holds files, which could be overwritten. "
                "Empty it, or choose another --out."
            )

    def books(self) -> Iterator[formats.Listing]:
        listings = self._books or formats.list_books(self.inputs, self.file_group, self.out)
        return (listing for listing in listings if listing.sources)

    def paths_of(self, title: Path) -> list[Path]:
        """What opens one book and no more, since the screen takes all that it is given for one."""
        named = [path for path in self.inputs if path.parent == title and not is_folder(path)]
        if named and title not in self.inputs:
            return named
        if any(title in Path(book).parents for book in self.report.books):
            return [it.path for book in self.books() if book.title == title for it in book.sources]
        return [title]

    @contextmanager
    def started(self) -> Iterator[None]:
        if self.dry:
            yield
            return
        is_new, resumes = not self.out.exists(), self.unfinished.exists()
        lock = FileLock(self.unfinished / "lock", blocking=False)
        try:
            self.unfinished.mkdir(parents=True, exist_ok=True)
            lock.acquire()
        except Timeout:
            raise ProoferError(
                f"another proofer is writing to {self.out}. Wait for it, or choose another --out."
            ) from None
        except OSError as error:
            raise explained(error, self.out) from None
        finished = False
        try:
            for draft in self.out.rglob(_DRAFTS) if resumes else ():
                draft.unlink()
            with self.outputs:
                yield
            self.report.notices += self.outputs.notices
            finished = not (self.report.failures and self.size > _WORTH_RESUMING)
        finally:
            lock.release()
            if finished or not (
                resumes or self.report.files or any(self.unfinished.glob("*.json"))
            ):
                shutil.rmtree(self.unfinished, ignore_errors=True)
            if is_new:
                with suppress(OSError):
                    self.out.rmdir()  # only if it is empty

    @contextmanager
    def attempt(self, path: Path) -> Iterator[None]:
        """List a file's fault and carry on."""
        with self.outputs.attempt(path):
            yield
        while self.outputs.failures:
            self.report.failures.append(str(self.outputs.failures.pop()[1]))


def _is_below(path: Path, folder: Path | None) -> bool:
    return folder is not None and real_path(folder) in real_path(path).parents
