"""Finding the image of a page. The path that an OCR file gives is often another machine's."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain, product
from pathlib import Path, PureWindowsPath
from typing import NamedTuple

from proofer import zips
from proofer.document import Document
from proofer.errors import ProoferError
from proofer.formats.folders import is_image, is_pdf, natural_order, page_stem, walk
from proofer.scans.pixels import Frame, count_frames, version_of

LONGEST_LINE = 300  # characters; a one-line file that is longer is not a printed line
_SHORTEST_PAGE = 250  # characters on average; with fewer, a text is a note beside the scans
_FRAGMENT = re.compile(r"#page=([0-9]{1,9})$")
_USUAL_FOLDERS = re.compile(r"images?|imgs?|scans?|tiff?s?|jpe?gs?|png|jp2|ocr-d-img", re.I)
_ARCHIVE_TEXT = re.compile(r"(.+)_(c?hocr\.html|djvu\.(xml|txt)|abbyy(\.xml)?)(\.gz)?")
_ARCHIVE_SCANS = ("jp2", "tif", "jpg", "images")


def has_coordinates(document: Document, images: Path | None = None) -> bool:
    """Whether there is any way to tell where in a scan a word stands."""
    if is_line_file(document):
        return find_image(document, 0, images) is not None
    return any(line.box for line in document.lines)


def _is_plain_text(path: Path) -> bool:
    return path.suffix.lower() in (".txt", ".md", ".markdown", ".mmd")


def is_line_file(document: Document) -> bool:
    """Whether the document is one line whose image, if it has one, shows just that line."""
    one_line = len(document.text) <= LONGEST_LINE and "\n" not in document.text.strip()
    return one_line and not any(line.box for line in document.lines)


def find_image(document: Document, page: int, images: Path | None = None) -> Frame | None:
    """The scan of a page: in `images` or near the file, by the name that it gives or by its own.

    Failing that, the pages of a file that has several take a folder's images in order.
    """
    if document.format == "pdf":
        return Frame(document.path, page)
    home = document.path.absolute().parent
    given, fragment = _stated(document.pages[page].image)
    leaves = _archive_leaves(document.path.name, home, images)
    if path := next(_named(PureWindowsPath(given), home, images, leaves), None):  # either slash
        earlier = sum(_stated(other.image)[0] == given for other in document.pages[:page])
        # A file of one image is never also the scan of a later page that names it.
        number = earlier if fragment is None else fragment
        if not earlier or _has_frame(path, number):
            return Frame(path, number)
        series = _listing(path.parent).images
        is_whole_series = len(series) == len(document.pages) and series[0] == path
        return Frame(series[page]) if is_whole_series else None
    namesakes = list(_namesakes(page_stem(document.path.name), home, images))
    for path in namesakes:
        if len(document.pages) == 1 or _has_frame(path, max(1, page)):
            return Frame(path, page)
    if page < len(leaves):
        return Frame(leaves[page])
    if len(document.pages) > 1:
        for folder in filter(None, (images, home, *_listing(home).folders)):
            if len(series := _listing(folder).images) == len(document.pages):
                return Frame(series[page])
    return Frame(namesakes[0]) if namesakes and not page else None


def series_for(path: Path, length: int, images: Path | None = None) -> list[Frame]:
    """The scans of a whole book whose text, of this length, is one file with no pages."""
    if not _is_plain_text(path):
        return []
    home, stem = path.absolute().parent, page_stem(path.name)
    if namesake := next(_namesakes(stem, home, images), None):
        with suppress(ProoferError):
            return _if_fitting([Frame(namesake, n) for n in range(count_frames(namesake))], length)
        return []
    folders = [home / stem]
    if _listing(home).texts == 1:  # or else each text would claim them all
        folders += filter(None, (images, *_listing(home).folders, home))
    found = chain([_archive_leaves(path.name, home, images)], (_listing(f).images for f in folders))
    return _if_fitting(list(map(Frame, next(filter(None, found), []))), length)


def _if_fitting(frames: list[Frame], length: int) -> list[Frame]:
    return frames if len(frames) > 1 and length >= _SHORTEST_PAGE * len(frames) else []


def reference_to(frame: Frame, folder: Path) -> str:
    """How a file in `folder` names a scan, so that `find_image` finds it."""
    try:
        path = Path(os.path.relpath(frame.path, folder)).as_posix()
    except ValueError:  # on another drive
        path = frame.path.name
    return f"{path}#page={frame.number + 1}" if frame.number else path


@cache
def _stated(image: str | None) -> tuple[str, int | None]:
    """The image's path, and its frame if the file says which."""
    if fragment := _FRAGMENT.search(image or ""):
        return fragment.string[: fragment.start()], max(0, int(fragment[1]) - 1)
    return image or "", None


def _has_frame(path: Path, number: int) -> bool:
    try:
        return number < count_frames(path)
    except ProoferError:
        return True  # loading it gives the cause


def _archive_leaves(name: str, home: Path, images: Path | None) -> list[Path]:
    """The Internet Archive keeps the scans of `X_hocr.html` in `X_jp2`, a folder or a ZIP."""
    if item := _ARCHIVE_TEXT.fullmatch(name):
        for folder, kind, packing in product((images, home), _ARCHIVE_SCANS, ("", ".zip")):
            if folder and zips.is_folder(place := folder / f"{item[1]}_{kind}{packing}"):
                return _listing(place).images or _listing(place / place.stem).images
    return []


def _named(
    given: PureWindowsPath, home: Path, images: Path | None, leaves: list[Path]
) -> Iterator[Path]:
    if not given.name:
        return
    stem = page_stem(given.name)

    def exact_first(paths: list[Path]) -> list[Path]:
        return sorted(paths, key=lambda path: path.name.casefold() != given.name.casefold())

    yield from exact_first(_under(images, stem, home))
    # A path with a drive is never tried, since it may name a share on the network.
    if not given.drive:
        places = (Path(os.path.normpath(up / given.as_posix())) for up in (home, home.parent))
        yield from (path for path in places if _is_scan(path) and zips.is_file(path))
    yield from (leaf for leaf in leaves if leaf.name.startswith(f"{stem}."))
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
    images: list[Path]  # in page order
    texts: int  # plain text and Markdown
    folders: list[Path]  # those with a usual name for scans


def _listing(folder: Path) -> _Listing:
    try:
        return _read_listing(folder, version_of(folder))
    except (OSError, ProoferError):
        return _Listing({}, [], 0, [])


@lru_cache(maxsize=64)
def _read_listing(folder: Path, version: tuple[int, int]) -> _Listing:
    paths = [path for path in zips.entries(folder) if not path.name.startswith(".")]
    paths.sort(key=natural_order)
    folders = [path for path in paths if _USUAL_FOLDERS.fullmatch(path.name)]
    texts = sum(map(_is_plain_text, paths))
    return _Listing(_by_stem(paths), list(filter(is_image, paths)), texts, folders)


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
