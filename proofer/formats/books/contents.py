"""What one folder holds: pages, scans, METS files, further folders, and things that are none."""

import os
import re
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from proofer import zips
from proofer.errors import ProoferError
from proofer.files import explained
from proofer.formats.folders import BACKUP, HIDDEN, is_image, is_pdf, natural_order, page_stem, peek
from proofer.formats.recognition import Foreign, root_element
from proofer.formats.registry import identify

_NOT_PAGES = {
    "not part of the text": re.compile(
        r"^(read[ _-]?me|liesmich|lisez-?moi)([._-].*)?$|^(licen[cs]e|copying|changelog)(\.\w+)?$"
        r"|(^|\.)log\.txt$|\.log(\.\d+)?$|^(bagit|bag-info|fetch|(tag)?manifest-\w+)\.txt$"
        r"|^(checksums?|(md5|sha\d+)(sums?)?)(\.txt)?$|\.(md5|sha\d*|sfv)$"
        r"|\.(model|npz|db|sqlite3?|xsd|xsl|dtd|css|torrent)$|^__ia_thumb\.jpg$",
        re.IGNORECASE,
    ),
    "a backup": BACKUP,
}
# How the Internet Archive and others name the versions of one book: `x_hocr.html`, `x_djvu.txt`.
_VERSION = re.compile(r"_(c?hocr(_searchtext)?|djvu|abbyy|alto|ocr|text|bw)$", re.IGNORECASE)
_FORMAT_WORDS = re.compile(
    r"page(xml)?|alto|c?hocr|abbyy|djvu|tei|tsv|xml|html|json|pdfs?|ocr|(full|plain)?te?xts?"
    r"|images?|imgs?|scans?|masters?|bilder|tiff?s?|jpe?gs?|pngs?|jp2"
)


class Version(NamedTuple):
    """One of the files in which a page exists."""

    path: Path
    format: str


def page_key(path: Path) -> str:
    """What all the versions of a page have in common, whatever their format."""
    return _VERSION.sub("", page_stem(path.name)).casefold()


def subject(name: str) -> str:
    """A folder's name less the words for formats: `vol 1` for `Vol_1-ALTO`, and none for `alto`."""
    words = re.findall(r"[^\W_]+", re.sub(r"\.zip$", "", name.casefold()))
    return " ".join(word for word in words if not _FORMAT_WORDS.fullmatch(word)) if words else name


class Contents:
    """A folder or ZIP archive. It is listed, and its files are opened, only when that is needed."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.left_out: list[tuple[Path, str]] = []  # with the reason
        self.failures: list[tuple[Path, ProoferError]] = []

    @cached_property
    def _entries(self) -> dict[str, list[Path]]:
        entries: dict[str, list[Path]] = {"folder": [], "scan": [], "mets": [], "text": []}
        try:
            paths = [path for path in zips.entries(self.path) if not HIDDEN.search(path.name)]
        except (OSError, ProoferError) as error:
            failure = explained(error) if isinstance(error, OSError) else error
            self.failures.append((self.path, failure))
            return entries
        for path in sorted(paths, key=natural_order):
            if (kind := _kind(path)) in entries:
                entries[kind].append(path)
            else:
                self.left_out.append((path, kind))
        return entries

    @property
    def folders(self) -> list[Path]:
        return self._entries["folder"]

    @property
    def scans(self) -> list[Path]:
        return self._entries["scan"]

    @property
    def mets(self) -> list[Path]:
        return self._entries["mets"]

    def has_text_file(self) -> bool:
        """This opens only as many files as it must."""
        kinds = map(format_of, self._entries["text"])
        return any(isinstance(kind, str) and kind != "pdf" for kind in kinds)

    @cached_property
    def pages(self) -> dict[str, list[Version]]:
        """The versions of each page, by `page_key`."""
        pages: dict[str, list[Version]] = {}
        kinds = {path: format_of(path) for path in self._entries["text"]}
        series = {_series(path) for path, kind in kinds.items() if isinstance(kind, str)}
        for path, kind in kinds.items():
            if isinstance(kind, str):
                pages.setdefault(page_key(path), []).append(Version(path, kind))
            elif _series(path) in series:  # a gap in the book, which reading reports as a fault
                pages.setdefault(page_key(path), []).append(Version(path, "text"))
            else:
                self.left_out.append((path, f"{kind.name}, not a page of text"))
        return pages


def is_mets(path: Path) -> bool:
    is_xml = path.suffix.lower() in (".xml", ".mets")
    return is_xml and bool(re.match(root_element("mets"), peek(path), re.DOTALL))


def format_of(path: Path) -> str | Foreign:
    return "pdf" if is_pdf(path) else identify(path)


def _series(path: Path) -> str:
    return re.sub("[0-9]+", "0", path.name)


def _kind(path: Path) -> str:
    """A folder, a scan, a METS file, what may be text, or else why the path is left out."""
    if zips.is_folder(path):
        if os.path.islink(path) and not zips.is_zip(path):  # noqa: PTH114 (never raises)
            return "a link to a folder, which is read only if it is named"
        return "an archive that is unpacked beside it" if _is_unpacked(path) else "folder"
    for reason, names in _NOT_PAGES.items():
        if names.search(path.name):
            return reason
    if not zips.is_file(path):
        return "a broken link, or not a file that can be read"
    return "scan" if is_image(path) else "mets" if is_mets(path) else "text"


def _is_unpacked(path: Path) -> bool:
    if not zips.is_zip(path):
        return False
    try:
        names = [entry.name for entry in zips.entries(path) if not HIDDEN.search(entry.name)]
    except (OSError, ProoferError):
        return False  # listing it will report why
    is_spread = bool(names) and all(os.path.lexists(path.with_name(name)) for name in names)
    return is_spread or zips.is_folder(path.with_suffix(""))
