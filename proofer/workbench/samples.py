"""Pairing OCR files with their ground truth and with other readings."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from proofer import formats, zips
from proofer.document import Document
from proofer.engine.findings import Reading
from proofer.errors import ProoferError
from proofer.formats.books.reading import with_scan
from proofer.formats.folders import is_image, page_stem, role, walk

Warn = Callable[[str], object]


class Sample(NamedTuple):
    """One OCR file, what it should say, and what other engines or a corrector made of it."""

    name: str
    document: Document
    truth: str
    others: tuple[str, ...] = ()
    readings: tuple[Reading, ...] = ()  # of its scan, or by a language model


def read_samples(
    paths: Sequence[Path], warn: Warn, encoding: str | None = None
) -> Iterator[Sample]:
    """`paths` are the OCR, any other readings and the truth, or one folder that holds them all."""
    if len(paths) == 1:
        samples = _samples_within(paths[0], warn, encoding)
    else:
        samples = _samples_across(paths[0], paths[1:-1], paths[-1], warn, encoding)
    found = False
    for sample in samples:
        has_ocr, has_truth = bool(sample.document.text.strip()), bool(sample.truth.strip())
        if has_ocr != has_truth:
            side = "ground truth" if has_ocr else "OCR"
            blank = f"{sample.document.path}: the {side} is empty"
            if not zips.is_folder(paths[0]):
                raise ProoferError(f"{blank}. Give two files with text in them.")
            warn(f"{blank}, so every word of this page counts as an error.")
        if has_ocr or has_truth:
            found = True
            yield sample
    if not found:
        raise ProoferError(
            f"{paths[0]}: no OCR with ground truth. "
            "Give two files with text in them, two folders whose files share their names, "
            "or one folder of <doc>.ocr.txt and <doc>.gt.txt."
        )


def _samples_within(path: Path, warn: Warn, encoding: str | None) -> Iterator[Sample]:
    for source in _sources(path, warn):
        file, name = source.path, source.name
        if pair := formats.read_pair(file, encoding):
            document = with_scan(_read(file, encoding), source)
            if document.text != pair.ocr:  # an ICDAR file has truth for only some of its words
                document = Document(file, pair.ocr)
            yield Sample(name, document, pair.truth, () if pair.second is None else (pair.second,))
        elif zips.is_folder(path):
            missing = "OCR" if role(file) == "gt" else "ground truth"
            warn(f"{file} is left out: it has no {missing} beside it.")


def _sources(path: Path, warn: Warn) -> list[formats.Source]:
    books = list(formats.list_books([path]))
    for book in books:
        for _, error in book.failures:
            warn(f"left out {error}")
    return [source for book in books for source in book.sources]


def _read(file: Path, encoding: str | None) -> Document:
    return formats.read(file, encoding=encoding, may_be_blank=True)


def _samples_across(
    ocr: Path, others: Sequence[Path], truth: Path, warn: Warn, encoding: str | None
) -> Iterator[Sample]:
    files = _sources(ocr, warn)
    truths = _Counterparts(truth, "gt", len(files), encoding)
    readings = [_Counterparts(other, "ocr2", len(files), encoding) for other in others]
    for source in files:
        file, name = source.path, source.name
        true_text = truths.text(name)
        if true_text is None:
            warn(f"{file} is left out: {truth} has no ground truth of that name.")
            continue
        texts = tuple(other.reading(name, warn) for other in readings)
        yield Sample(name, with_scan(_read(file, encoding), source), true_text, texts)
    if zips.is_folder(ocr):
        for file in truths.unused():
            warn(f"{file} is left out: {ocr} has no OCR of that name.")


def with_reading(
    samples: Sequence[Sample], path: Path, warn: Warn, encoding: str | None
) -> Iterator[Sample]:
    """`samples` with one more reading. A page that it lacks reads as empty, with a warning."""
    readings = _Counterparts(path, "ocr2", len(samples), encoding)
    for sample in samples:
        yield sample._replace(others=(*sample.others, readings.reading(sample.name, warn)))


class _Counterparts:
    """Another version of each page: one file, or the namesakes in a folder, in any format."""

    def __init__(self, path: Path, preferred: str, pages: int, encoding: str | None) -> None:
        """Among several namesakes, the one with the `preferred` role, such as `gt`, is taken."""
        formats.find_files([path])  # refuses a path that does not exist
        if not zips.is_folder(path) and pages > 1:
            raise ProoferError(
                f"{path} is one file, but the OCR is {pages}. Give two files or two folders."
            )
        self.path, self.encoding = path, encoding
        files = [file for group in walk(path) for file in group] if zips.is_folder(path) else []
        if preferred == "gt":  # or a page with no truth would be compared with its own OCR
            files = [file for file in files if role(file) not in ("ocr", "ocr2")]
        files.sort(key=lambda file: (role(file) == preferred, role(file) not in ("gt", "ocr2")))
        self.files = {
            _page(file.relative_to(path).as_posix()): file for file in files if not is_image(file)
        }
        self.used: set[str] = set()

    def text(self, name: str) -> str | None:
        self.used.add(_page(name))
        file = self.files.get(_page(name)) if zips.is_folder(self.path) else self.path
        return _read(file, self.encoding).text if file else None

    def reading(self, name: str, warn: Warn) -> str:
        text = self.text(name)
        if text is None:
            warn(f"{self.path} has no file for {name}, which counts as an empty page.")
        elif not (text.strip() or zips.is_folder(self.path)):
            raise ProoferError(f"{self.path}: the file is empty. Give one with text in it.")
        return text or ""

    def unused(self) -> list[Path]:
        return [file for page, file in self.files.items() if page not in self.used]


def _page(name: str) -> str:
    return str(PurePosixPath(name).parent / page_stem(name))
