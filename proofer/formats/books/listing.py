"""Which books a tree of folders holds.

Each folder is one book, unless it is part of one: `page/`, `alto/` and `scans/` side by side hold
the same pages, and a METS file gathers its pages from any folders below it. So the tree is walked
a group of folders at a time. In `alto/vol1`, `alto/vol2`, `txt/vol1` and `txt/vol2`, the first
group is the root with `alto` and `txt`, the second is both `vol1`, and the third both `vol2`.
"""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from proofer import zips
from proofer.errors import ProoferError
from proofer.formats.books.choosing import NO_OCR, Listing, Source, by_mets, by_names, scans_in
from proofer.formats.books.contents import Contents, page_key, subject
from proofer.formats.books.mets import read_mets
from proofer.formats.books.versions import read_alike, shared_pages
from proofer.formats.folders import IMAGE_SUFFIXES, page_stem
from proofer.formats.registry import load, read
from proofer.outputs import is_output_of

_FEW = 12  # so many folders side by side are a shelf of books, and are not compared
_IMAGE_SUFFIX = re.compile(rf"\.(?:{'|'.join(s[1:] for s in IMAGE_SUFFIXES)})\b".encode(), re.I)
_BEFORE_A_NAME = re.compile(rb"""["'<>/\\=(\n]|&quot;|\b(?:image|file) """)
_LONGEST_NAME = 255


class Tree:
    """Walks folders. It stays out of `skip`, and takes `file_group` from every METS file."""

    def __init__(self, file_group: str | None = None, skip: Path | None = None) -> None:
        self._file_group = file_group
        self._skip = os.path.realpath(skip) if skip else None
        self._root = Path()
        self._gathered: set[Path] = set()  # folders that a METS file above has dealt with
        self._whole_books: dict[Path, list[Path]] = {}  # books of one file, by their folders

    def books(self, folder: Path) -> Iterator[Listing]:
        self._root = folder
        return self._visit([Contents(folder)])

    def described(self, mets: Sequence[Path]) -> list[Listing]:
        """The books of some METS files in one folder."""
        self._root = mets[0].parent
        self._gather(group := [Contents(mets[0].parent)])
        return [listing for listing in self._listings(group) if listing.mets in mets]

    def _visit(self, group: list[Contents]) -> Iterator[Listing]:
        below = self._gather(group)
        yield from self._listings([it for it in group if it.path not in self._gathered])
        del group
        below.reverse()
        while below:
            yield from self._visit(below.pop())

    def _gather(self, group: list[Contents]) -> list[list[Contents]]:
        """Add the subfolders that belong to `group`, and return the groups of the others."""
        below: dict[str, list[Contents]] = {}
        titles: set[str] = set()
        for member in group:  # which grows
            titles.update(map(subject, member.pages) if member.folders else ())
            for path in member.folders:
                name = subject(path.name)
                if self._skip and os.path.realpath(path) == self._skip:
                    continue
                if is_output_of(path, self._root):
                    member.left_out.append((path, "proofer's own output. Name it to read it"))
                elif not name or (name in titles and name != path.name.casefold()):
                    group.append(Contents(path))
                elif member.pages and zips.is_zip(path):  # as likely as not, their backup
                    member.left_out.append((path, "an archive among pages. Name it to read it"))
                else:
                    below.setdefault(name, []).append(Contents(path))
        groups = [group]
        for other in below.values():
            earlier = groups if len(below) <= _FEW else []
            twins = (it for it in earlier if read_alike(shared_pages(it[0], other[0])))
            if twin := next(twins, None):
                twin += other
            else:
                groups.append(other)
        return groups[1:]

    def _listings(self, group: list[Contents]) -> list[Listing]:
        if not group:
            return []
        rest = Listing(group[0].path)
        listings = self._by_mets(group, rest)
        if not (listings and self._file_group) and not any(it.sources for it in listings):
            listings += _by_names(group)
        for member in group:
            rest.failures += member.failures
            for path, reason in member.left_out:
                rest.leave_out(reason, [path])
        sources = [source for listing in listings for source in listing.sources]
        scans = [scan for member in group for scan in member.scans]
        if lone := [listing.sources[0].path for listing in listings if len(listing.sources) == 1]:
            self._whole_books[group[0].path] = lone
        rest.leave_out(NO_OCR, self._undivided(_unaccounted(scans, sources), group[0].path))
        for listing in listings:
            listing.has_images = bool(scans)
        return [*listings, rest] if rest.left_out or rest.failures else listings

    def _undivided(self, scans: list[Path], folder: Path) -> list[Path]:
        """Less those among which a whole book's text, here or in the folder above, is shared."""
        texts = [text for it in (folder, folder.parent) for text in self._whole_books.get(it, ())]
        if not (scans and texts):
            return scans
        from proofer.scans.images import series_for

        divided = {frame.path for text in texts for frame in series_for(text, zips.size_of(text))}
        return [scan for scan in scans if scan.absolute() not in divided]

    def _by_mets(self, group: list[Contents], rest: Listing) -> list[Listing]:
        listings: list[Listing] = []
        for mets in [path for member in group for path in member.mets]:
            try:
                pages = read_mets(mets)
                folders = {file.path.parent for page in pages for file in page if file.path}
                group += map(Contents, sorted(folders.difference(it.path for it in group)))
                self._gathered |= folders
                listing = by_mets(mets, pages, group, self._file_group)
            except ProoferError as error:
                listing = Listing(mets.parent, failures=[(mets, error)], mets=mets)
            taken = {source.path for earlier in listings for source in earlier.sources}
            listing.sources = [source for source in listing.sources if source.path not in taken]
            if listing.sources or listing.failures:
                listings.append(listing)
            else:
                rest.leave_out("METS that adds no page", [mets])
        for listing in listings if listings[1:] else ():
            listing.title = listing.mets or listing.title
        if any(listing.sources for listing in listings):
            dealt = {source.path for listing in listings for source in listing.sources}
            dealt.update(
                path for it in listings for paths in it.left_out.values() for path in paths
            )
            files = (v.path for it in group for versions in it.pages.values() for v in versions)
            unlisted = (path for path in files if path not in dealt)
            rest.leave_out(f"not among the pages that {listings[0].mets} lists", unlisted)
        return listings


def _by_names(group: list[Contents]) -> list[Listing]:
    books: list[list[Contents]] = []
    for member in [member for member in group if member.pages]:
        if twin := next((book for book in books if shared_pages(book[0], member)), None):
            twin.append(member)
        else:
            books.append([member])
    spare = [member for member in group if not member.pages]
    return [by_names(book, scans_in(book + spare)) for book in books]


def _unaccounted(scans: list[Path], sources: list[Source]) -> list[Path]:
    """The scans that no source has: by its own name, by naming them, or by its number of pages."""
    claimed = {page_key(scan) for source in sources for scan in source.scans}
    volumes = {page_key(it.path) for it in sources if "_" in page_stem(it.path.name)}
    unclaimed = [
        scan
        for scan in scans  # `x_0001.jp2` and all that follow are the leaves of `x_hocr.html`
        if page_key(scan) not in claimed and page_key(scan).rpartition("_")[0] not in volumes
    ]
    for source in sources if unclaimed else ():
        with suppress(ProoferError):
            data = load(source.path)
            claimed.update(page_key(Path(name)) for name in images_named(data))
            if len(sources) == 1 and len(read(source.path, data).pages) == len(scans) > 1:
                return []
    return [scan for scan in unclaimed if page_key(scan) not in claimed]


def images_named(data: bytes) -> Iterator[str]:
    """The names of images that a file of any format mentions, found without parsing it."""
    for suffix in _IMAGE_SUFFIX.finditer(data):
        before = data[max(suffix.start() - _LONGEST_NAME, 0) : suffix.end()]
        yield unquote(_BEFORE_A_NAME.split(before)[-1].decode(errors="replace"))
