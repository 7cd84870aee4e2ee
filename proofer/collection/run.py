"""One pass from some inputs to an output folder: what it reads, may write, and has to report."""

import errno
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from proofer import formats
from proofer.document import Document, Edit
from proofer.errors import ProoferError
from proofer.files import atomic_writer, explained

UNFINISHED = ".proofer-unfinished"

_DRAFTS = f".{'[0-9a-f]' * 16}.part"
_ENDS_THE_RUN = (errno.ENOSPC, errno.EDQUOT, errno.EROFS)
_WORTH_RESUMING = 2**23  # bytes of input


@dataclass
class Report:
    files: int = 0
    edits: int = 0
    resumed: int = 0  # of the files, those that an earlier run had finished
    failures: list[str] = field(default_factory=list)
    notices: list[str] = field(default_factory=list)


class Run:
    """Holds `out` against other runs, and keeps a folder there until its work is done."""

    def __init__(self, inputs: Sequence[Path], out: Path, also_read: Iterable[Path] = ()) -> None:
        self.inputs, self.out, self.report = inputs, out, Report()
        self.unfinished = out / UNFINISHED
        self._real_out = Path(os.path.realpath(out))
        self._untouchable = {Path(os.path.realpath(path)) for path in (*inputs, *also_read)}
        self._check_out()
        self.book_count = self.size = file_count = 0
        for book in formats.name_folders(inputs, out, self._cannot_list):
            self.book_count += 1
            self.size += sum(map(size_of, book))
            file_count += len(book)
        self.allows_blanks = file_count > 1 and self.size > 0
        if not self.book_count:
            problem = f"{inputs[0]}: no OCR files here. Give the OCR output, or its folder."
            raise ProoferError(next(iter(self.report.failures), problem))

    def _check_out(self) -> None:
        if self.out.exists() and not self.out.is_dir():
            raise ProoferError(f"{self.out} is a file. Give --out a folder.")
        formats.check_output(self.out, [*self.inputs, *filter(os.path.isdir, self._untouchable)])
        is_inside = not self._untouchable.isdisjoint(self._real_out.parents)
        if is_inside and not self.unfinished.exists() and any(self.out.glob("*")):
            raise ProoferError(
                f"{self.out} is inside an input and holds files, which could be overwritten. "
                "Empty it, or choose another --out."
            )

    def books(self) -> Iterator[dict[Path, str]]:
        """The files of one folder at a time, with the names of their outputs."""
        return formats.name_folders(self.inputs, self.out, lambda _: None)

    def _cannot_list(self, error: OSError) -> None:
        self.report.failures.append(str(explained(error)))

    @contextmanager
    def started(self) -> Iterator[None]:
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
            yield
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
    def attempt(self) -> Iterator[None]:
        """List a file's fault and carry on."""
        try:
            yield
        except ProoferError as error:
            self.report.failures.append(str(error))

    def write_edited(self, document: Document, name: str, edits: list[Edit]) -> None:
        for output, data in formats.outputs_of(document, name, edits).items():
            self.write(document.path, output, [data])
        self.report.files += 1
        self.report.notices += filter(None, [formats.encoding_notice(document, edits)])

    def write(self, source: Path, name: str, pieces: Iterable[bytes | memoryview]) -> None:
        """Raises ProoferError if the fault is this file's, and OSError if it would recur."""
        path = self.out / name
        real = Path(os.path.realpath(path))
        holders = {real, *real.parents}.difference(self._real_out.parents)
        if holders & self._untouchable or str(real) == os.path.realpath(source):
            raise ProoferError(
                f"{source}: writing {path} would alter an input. Choose another --out."
            )
        try:
            with atomic_writer(path) as file:
                file.writelines(pieces)
        except OSError as error:
            if error.errno in _ENDS_THE_RUN:
                raise OSError(error.errno, error.strerror, path) from None
            raise explained(error, path) from None


def size_of(path: Path) -> int:
    """0 for a file that is out of reach. Reading it will report why."""
    try:
        return path.stat().st_size
    except OSError:
        return 0
