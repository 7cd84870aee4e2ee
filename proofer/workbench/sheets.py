"""Pairing OCR files with their ground truth and with other readings."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from proofer import formats
from proofer.document import Document
from proofer.errors import ProoferError
from proofer.formats.folders import is_image, page_stem, walk

Warn = Callable[[str], object]


class Sheet(NamedTuple):
    """One OCR file, what it should say, and what other engines or a corrector made of it."""

    name: str
    document: Document
    truth: str
    others: tuple[str, ...] = ()


def read_sheets(paths: Sequence[Path], warn: Warn, encoding: str | None = None) -> Iterator[Sheet]:
    """`paths` are the OCR, any other readings and the truth, or one folder that holds them all."""
    if len(paths) == 1:
        sheets = _sheets_within(paths[0], encoding)
    else:
        sheets = _sheets_across(paths[0], paths[1:-1], paths[-1], warn, encoding)
    found = False
    for sheet in sheets:
        if sheet.document.text.strip() or sheet.truth.strip():
            found = True
            yield sheet
    if not found:
        raise ProoferError(
            f"{paths[0]}: no OCR with ground truth. "
            "Give two files that are not empty, or two folders whose files share their names."
        )


def _sheets_within(path: Path, encoding: str | None) -> Iterator[Sheet]:
    """A pair that is a whole file keeps that file's name, pages and fonts."""
    pairs = formats.read_pairs(path, encoding)
    book = formats.read_book([path], encoding)
    files = defaultdict(list)
    for name, document in zip(book.names, book.documents, strict=True):
        files[document.text].append((name, document))
    for number, (ocr, truth, second) in enumerate(pairs, 1):
        name, document = files[ocr].pop(0) if files[ocr] else (f"#{number}", Document(path, ocr))
        yield Sheet(name, document, truth, () if second is None else (second,))


def _sheets_across(
    ocr: Path, others: Sequence[Path], truth: Path, warn: Warn, encoding: str | None
) -> Iterator[Sheet]:
    files = formats.name_files([ocr])
    truths = _Counterparts(truth, "gt", len(files), encoding)
    readings = [_Counterparts(other, "ocr2", len(files), encoding) for other in others]
    for file, name in files.items():
        true_text = truths.text(name)
        if true_text is None:
            warn(f"{file} is left out: {truth} has no ground truth of that name.")
            continue
        texts = tuple(other.reading(name, warn) for other in readings)
        yield Sheet(name, formats.read(file, encoding=encoding), true_text, texts)
    if ocr.is_dir():
        for file in truths.unused():
            warn(f"{file} is left out: {ocr} has no OCR of that name.")


def with_reading(
    sheets: Sequence[Sheet], path: Path, warn: Warn, encoding: str | None
) -> Iterator[Sheet]:
    """`sheets` with one more reading. A page that it lacks reads as empty, with a warning."""
    readings = _Counterparts(path, "ocr2", len(sheets), encoding)
    for sheet in sheets:
        yield sheet._replace(others=(*sheet.others, readings.reading(sheet.name, warn)))


class _Counterparts:
    """Another version of each page: one file, or the namesakes in a folder, in any format."""

    def __init__(self, path: Path, preferred: str, pages: int, encoding: str | None) -> None:
        """Among several namesakes, the one with the `preferred` role, such as `gt`, is taken."""
        formats.find_files([path])  # refuses a path that does not exist
        if path.is_file() and pages > 1:
            raise ProoferError(
                f"{path} is one file, but the OCR is {pages}. Give two files or two folders."
            )
        self.path, self.encoding = path, encoding
        files = [file for group in walk(path) for file in group] if path.is_dir() else []
        files.sort(key=lambda file: (f".{preferred}." in file.name, ".gt." not in file.name))
        self.files = {
            _page(file.relative_to(path).as_posix()): file for file in files if not is_image(file)
        }
        self.used: set[str] = set()

    def text(self, name: str) -> str | None:
        self.used.add(_page(name))
        file = self.path if self.path.is_file() else self.files.get(_page(name))
        return file and formats.read(file, encoding=self.encoding).text

    def reading(self, name: str, warn: Warn) -> str:
        text = self.text(name)
        if text is None:
            warn(f"{self.path} has no file for {name}, which counts as an empty page.")
        return text or ""

    def unused(self) -> list[Path]:
        return [file for page, file in self.files.items() if page not in self.used]


def _page(name: str) -> str:
    return str(PurePosixPath(name).parent / page_stem(name))
