"""Reading many files together: a book, a second engine's reading, or texts with ground truth."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from proofer.document import Document, Edit
from proofer.engine.findings import Pair
from proofer.errors import ProoferError
from proofer.formats import icdar
from proofer.formats.folders import find_files, is_image, name_files, page_stem, peek, role
from proofer.formats.registry import SIGNATURES, encoding_notice, read, write
from proofer.outputs import Outputs
from proofer.progress import Progress, unwatched


class Book(NamedTuple):
    documents: list[Document]
    names: list[str]  # where each document's output goes, below the output folder
    failures: list[tuple[Path, ProoferError]]


def read_book(
    inputs: Iterable[Path], encoding: str | None = None, progress: Progress = unwatched
) -> Book:
    """Every page that can be read. Bad pages are listed, and raise only if no text is left."""
    inputs = list(inputs)
    book = Book([], [], [])
    names = name_files(inputs)
    for done, (path, name) in enumerate(names.items()):
        progress("Reading the files", done / len(names))
        try:
            book.documents.append(read(path, encoding=encoding, may_be_blank=len(names) > 1))
            book.names.append(name)
        except ProoferError as error:
            book.failures.append((path, error))
    if any(document.text.strip() for document in book.documents):
        return book
    if book.failures:
        raise book.failures[0][1]
    raise ProoferError(
        f"{_listed(inputs)}: empty of text. Give OCR output, or open page images with `proofer`."
    )


def outputs_of(document: Document, name: str, edits: Sequence[Edit]) -> dict[str, bytes]:
    """The edited document, by file name. A PDF comes out as text and as hOCR."""
    outputs = {name: write(document, edits)}
    if document.format == "pdf":
        from proofer.formats.pdf import as_hocr

        outputs[f"{name.removesuffix('.txt')}.hocr"] = as_hocr(document, edits)
    return outputs


def write_edited(outputs: Outputs, document: Document, name: str, edits: Sequence[Edit]) -> None:
    for output, data in outputs_of(document, name, edits).items():
        outputs.write(output, data)
    outputs.notices += filter(None, [encoding_notice(document, edits)])


def read_second(document: Document, name: str, folder: Path) -> str | None:
    """Another engine's text for the page called `name`, in any format, if `folder` has it."""
    if not folder.is_dir():
        raise ProoferError(f"{folder}: no such folder. Give --second the other engine's folder.")
    namesake = folder / name
    path = _version(namesake, "ocr2") or namesake
    if not path.is_file():
        path = next((other for other in _versions(namesake) if role(other) != "gt"), path)
    if not path.is_file() or path.resolve() == document.path.resolve():
        return None
    return read(path, may_be_blank=True).text or None


def read_pairs(inputs: Path | Iterable[Path], encoding: str | None = None) -> list[Pair]:
    """The texts that have ground truth: `<doc>.gt.txt` beside the OCR, or ICDAR files."""
    inputs = [inputs] if isinstance(inputs, Path) else list(inputs)
    found = (read_pair(path, encoding) for path in find_files(inputs))
    pairs = [pair for pair in found if pair and pair.ocr.strip() and pair.truth.strip()]
    if not pairs:
        raise ProoferError(
            f"{_listed(inputs)}: no OCR with ground truth. "
            "Put <doc>.gt.txt beside each <doc>.ocr.txt, or give ICDAR files."
        )
    return pairs


def read_pair(path: Path, encoding: str | None = None) -> Pair | None:
    """An OCR file with its ground truth, if it has any. Either may be blank."""
    if role(path) in ("gt", "ocr2"):
        return None
    if re.match(SIGNATURES["icdar"], peek(path), re.DOTALL):
        return icdar.pair(read(path, encoding=encoding))
    versions = (path, _version(path, "gt"), _version(path, "ocr2"))
    if versions[1] is None:
        return None
    ocr, truth, *second = (
        read(version, encoding=encoding, may_be_blank=True).text for version in versions if version
    )
    return Pair(ocr, truth, *filter(str.strip, second))


def _versions(path: Path) -> list[Path]:
    """The text files beside `path` that belong to the same page."""
    if not path.parent.is_dir():
        return []
    pages = _by_page(path.parent.absolute(), path.parent.stat().st_mtime_ns)
    return pages.get(page_stem(path.name), [])


@lru_cache(maxsize=4)
def _by_page(folder: Path, modified: int) -> dict[str, list[Path]]:
    """Kept until the folder changes, since listing it for each of its pages is quadratic."""
    pages: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("*.*")):
        if not is_image(path):
            pages.setdefault(page_stem(path.name), []).append(path)
    return pages


def _version(path: Path, kind: str) -> Path | None:
    suffixes = dict.fromkeys([".txt", ".TXT", path.suffix])
    names = (f"{page_stem(path.name)}.{r}{s}" for s in suffixes for r in (kind, kind.upper()))
    files = map(path.with_name, names)
    return next((file for file in files if file.is_file()), None)


def _listed(paths: list[Path]) -> str:
    return ", ".join(map(str, paths[:3])) + (", ..." if paths[3:] else "")
