"""Finding the image of a page. The path that an OCR file gives is often another machine's."""

import os
import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from proofer.document import Document
from proofer.formats.folders import is_image, is_pdf, page_stem, walk

LONGEST_LINE = 300  # characters; a one-line file that is longer is not a printed line
_FRAGMENT = re.compile(r"#page=([0-9]{1,9})$")
_USUAL_FOLDERS = re.compile(r"images?|imgs?|scans?|tiff?s?|jpe?gs?|png|jp2|ocr-d-img", re.I)


class Frame(NamedTuple):
    """An image file or PDF, and which of its pages is meant if it has several."""

    path: Path
    number: int = 0


def has_coordinates(document: Document, images: Path | None = None) -> bool:
    """Whether there is any way to tell where in a scan a word stands."""
    if is_line_file(document):
        return find_image(document, 0, images) is not None
    return any(line.box for line in document.lines)


def is_line_file(document: Document) -> bool:
    """Whether the document is one line whose image, if it has one, shows just that line."""
    one_line = len(document.text) <= LONGEST_LINE and "\n" not in document.text.strip()
    return one_line and not any(line.box for line in document.lines)


def find_image(document: Document, page: int, images: Path | None = None) -> Frame | None:
    """The scan of a page: in `images` or near the file, by the name that it gives or by its own."""
    if document.format == "pdf":
        return Frame(document.path, page)
    stored = document.pages[page].image or ""
    if fragment := _FRAGMENT.search(stored):
        number = max(0, int(fragment[1]) - 1)
    else:
        number = sum(other.image == document.pages[page].image for other in document.pages[:page])
    given = PureWindowsPath(_FRAGMENT.sub("", stored))  # which takes either kind of slash
    home = document.path.absolute().parent
    if path := next(_named(given, home, images), None):
        return Frame(path, number)
    for path in _namesakes(page_stem(document.path.name), home, images):
        # One image of the file's own name can only be a later page if it has several.
        if not page or path.suffix.lower() in (".tif", ".tiff", ".pdf"):
            return Frame(path, page)
    return None


def _named(given: PureWindowsPath, home: Path, images: Path | None) -> Iterator[Path]:
    if not given.name:
        return
    stem = page_stem(given.name)

    def exact_first(paths: list[Path]) -> list[Path]:
        return sorted(paths, key=lambda path: path.name.casefold() != given.name.casefold())

    yield from exact_first(_under(images, stem, home))
    # A path with a drive is never tried, since it may name a share on the network.
    if not given.drive:
        places = (folder / given.as_posix() for folder in (home, home.parent))
        yield from (path for path in places if _is_scan(path) and os.path.isfile(path))  # noqa: PTH113
    yield from exact_first(list(_namesakes(stem, home, None)))


def _namesakes(stem: str, home: Path, images: Path | None) -> Iterator[Path]:
    yield from _under(images, stem, home)
    yield from _listing(home).scans.get(stem.casefold(), ())
    for folder in (*_listing(home).folders, *_listing(home.parent).folders, home.parent):
        yield from _listing(folder).scans.get(stem.casefold(), ())


def _under(images: Path | None, stem: str, home: Path) -> list[Path]:
    """Every volume may have a page 1, so folders named like the file's own come first."""
    found = _tree(images).get(stem.casefold(), []) if images else []
    return sorted(found, key=lambda path: -len({*path.parent.parts} & {*home.parts}))


class _Listing(NamedTuple):
    scans: dict[str, list[Path]]  # by page stem
    folders: list[Path]  # those with a usual name for scans


def _listing(folder: Path) -> _Listing:
    try:
        return _read_listing(folder, folder.stat().st_mtime_ns)
    except OSError:
        return _Listing({}, [])


@lru_cache(maxsize=64)
def _read_listing(folder: Path, modified: int) -> _Listing:
    paths = sorted(folder.iterdir())
    return _Listing(_by_stem(paths), [p for p in paths if _USUAL_FOLDERS.fullmatch(p.name)])


@lru_cache(maxsize=4)
def _tree(folder: Path) -> dict[str, list[Path]]:
    try:
        return _by_stem([path for files in walk(folder) for path in files])
    except OSError:
        return {}


def _by_stem(paths: list[Path]) -> dict[str, list[Path]]:
    found: dict[str, list[Path]] = {}
    for path in filter(_is_scan, paths):
        found.setdefault(page_stem(path.name).casefold(), []).append(path)
    return found


def _is_scan(path: Path) -> bool:
    return is_image(path) or is_pdf(path)
