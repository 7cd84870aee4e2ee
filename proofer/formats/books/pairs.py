"""The other versions of a page: a second engine's reading, and ground truth."""

import re
from collections.abc import Iterable
from functools import lru_cache
from pathlib import Path

from proofer import zips
from proofer.document import Document
from proofer.engine.findings import Pair, Reading
from proofer.errors import ProoferError
from proofer.files import real_path
from proofer.formats.books.contents import Contents, Version, page_key
from proofer.formats.books.naming import find_files
from proofer.formats.books.versions import rank
from proofer.formats.folders import page_stem, peek, role
from proofer.formats.ocr import icdar
from proofer.formats.recognition import SIGNATURES
from proofer.formats.registry import read
from proofer.wording import listed


def read_second(
    document: Document, name: str, folder: Path, encoding: str | None = None
) -> str | None:
    """Another engine's text for the page called `name`, in any format, if `folder` has it."""
    if not zips.is_folder(folder):
        raise ProoferError(f"{folder}: no such folder. Give --second the other engine's folder.")
    namesake = folder / name
    others = [other for other in _versions(namesake) if role(other.path) != "gt"]
    others.sort(key=lambda it: (role(it.path) != "ocr2", it.path.name != namesake.name, rank(it)))
    if not others or real_path(others[0].path) == real_path(document.path):
        return None
    return read(others[0].path, encoding=encoding, may_be_blank=True).text or None


def second_reading(place: int, text: str) -> Reading:
    """The text from the folder at this place, from 0, among those given with --second."""
    return Reading(f"engine {place + 2}" if place else "the second engine", "ocr", text)


def read_pairs(inputs: Path | Iterable[Path], encoding: str | None = None) -> list[Pair]:
    """The texts that have ground truth: `<doc>.gt.txt` beside the OCR, or ICDAR files."""
    inputs = [inputs] if isinstance(inputs, Path) else list(inputs)
    found = (read_pair(path, encoding) for path in find_files(inputs))
    pairs = [pair for pair in found if pair and pair.ocr.strip() and pair.truth.strip()]
    if not pairs:
        raise ProoferError(
            f"{listed(inputs)}: no OCR with ground truth. "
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


def _versions(path: Path) -> list[Version]:
    """The files beside `path` that belong to the same page."""
    if not zips.is_folder(folder := path.parent.absolute()):
        return []
    on_disk = next(place for place in [folder, *folder.parents] if place.exists())
    return _pages(folder, on_disk.stat().st_mtime_ns).get(page_key(path), [])


@lru_cache(maxsize=8)
def _pages(folder: Path, modified: int) -> dict[str, list[Version]]:
    """Kept until the folder changes, since listing it for each of its pages is quadratic."""
    return Contents(folder).pages


def _version(path: Path, kind: str) -> Path | None:
    suffixes = dict.fromkeys([".txt", ".TXT", path.suffix])
    names = (f"{page_stem(path.name)}.{r}{s}" for s in suffixes for r in (kind, kind.upper()))
    files = map(path.with_name, names)
    return next((file for file in files if zips.is_file(file)), None)
