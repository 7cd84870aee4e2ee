"""From the folders that hold one book to its pages, their scans, and what is left out."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from proofer import zips
from proofer.errors import ProoferError
from proofer.formats.books.contents import Contents, Version, page_key, subject
from proofer.formats.books.mets import Listed
from proofer.formats.books.versions import ROLES, has_text, rank, richest
from proofer.formats.folders import is_image, natural_order, role
from proofer.wording import listed

NO_OCR = "scans with no OCR. Name their folder alone to `proofer` or `proofer correct --out`"
_SERIES, _SERIES_KINDS, _MOST_NAMED = 12, 3, 100
_NAMES = {"hocr": "hOCR", "djvu": "DjVu", "text": "text", "calamari": "Calamari"}

Scans = dict[str, list[Path]]
"""Page images, by `page_key`."""


class Source(NamedTuple):
    """A file that is read."""

    path: Path
    format: str
    name: str = ""  # where its output goes, below the output folder
    scans: tuple[Path, ...] = ()  # those that its folder or METS file gives it, best first


@dataclass(eq=False)
class Listing:
    """A book before it is read. One with no sources only tells what was left out."""

    title: Path  # what opens it: its folder, its one file, or one of a folder's METS files
    sources: list[Source] = field(default_factory=list)
    left_out: dict[str, list[Path]] = field(default_factory=dict)  # by the reason
    failures: list[tuple[Path, ProoferError]] = field(default_factory=list)
    mets: Path | None = None
    has_images: bool = False  # in its own folders

    def leave_out(self, reason: str, paths: Iterable[Path]) -> None:
        for path in paths:
            self.left_out.setdefault(reason, []).append(path)

    def unread_scans(self) -> list[Path]:
        return self.left_out.get(NO_OCR, [])

    def account_for(self, has_text: Callable[[Path], bool]) -> None:
        """Take back those of the unread scans that are known to have a text."""
        self.leave_out(
            NO_OCR, [scan for scan in self.left_out.pop(NO_OCR, []) if not has_text(scan)]
        )

    def notices(self) -> list[str]:
        return [f"{_named(paths)}: {reason}." for reason, paths in self.left_out.items()]


def _named(paths: list[Path]) -> str:
    """A long series of one kind is named by its first files, and all else in full."""
    is_series = len(paths) > _SERIES and len({path.suffix for path in paths}) <= _SERIES_KINDS
    most = 4 if is_series else _MOST_NAMED
    if paths[1:] and len(folders := {path.parent for path in paths}) == 1:
        return f"In {folders.pop()}, left out {listed([path.name for path in paths], most)}"
    return f"Left out {listed(paths, most)}"


def by_names(folders: Sequence[Contents], scans: Scans) -> Listing:
    pages = _versions(folders)
    listing = Listing(folders[0].path)
    for (key, versions), chosen in zip(pages.items(), richest([*pages.values()]), strict=True):
        images = tuple(scans.get(key, ()))
        listing.sources += [Source(*version, scans=images) for version in chosen]
        _leave_out_others(listing, versions, chosen)
        if chosen[0].format == "text":  # which has nothing but its name to tie it to a scan
            apart = (image for image in images if image.parent != chosen[0].path.parent)
            listing.leave_out("taken for scans of the text files with the same names", apart)
    listing.sources.sort(key=lambda source: natural_order(source.path))
    home = listing.sources[0].path.parent
    listing.title = home.parent if folders[1:] and not subject(home.name) else home
    return listing


def scans_in(folders: Iterable[Contents]) -> Scans:
    scans: Scans = {}
    for path in (path for folder in folders for path in folder.scans):
        scans.setdefault(page_key(path), []).append(path)
    return scans


def _versions(folders: Iterable[Contents]) -> dict[str, list[Version]]:
    pages: dict[str, list[Version]] = {}
    for key, versions in (page for folder in folders for page in folder.pages.items()):
        pages.setdefault(key, []).extend(versions)
    return pages


def by_mets(
    mets: Path,
    pages: list[list[Listed]],
    folders: Sequence[Contents],
    file_group: str | None,
) -> Listing:
    listing = Listing(mets.parent, mets=mets)
    by_key, scans = _versions(folders), scans_in(folders)
    known = {version.path: version for versions in by_key.values() for version in versions}
    mentioned = {file.path for page in pages for file in page}
    groups = _groups(mets, pages, known, file_group)
    seen: set[Path] = set()
    for page in pages:
        here = [file.path for file in page if file.path]
        namesakes = (version for path in here for version in by_key.get(page_key(path), []))
        versions = [known[path] for path in here if path in known]
        versions += [version for version in namesakes if version.path not in mentioned]
        versions = [version for version in dict.fromkeys(versions) if version.path not in seen]
        seen.update(version.path for version in versions)
        wanted = sorted((f for f in page if f.group in groups), key=lambda f: groups.index(f.group))
        chosen = [known[file.path] for file in wanted if file.path in known][:1]
        if chosen and chosen[0] not in versions:
            continue  # one file holds several pages
        if versions and not chosen and not file_group:
            chosen = richest([versions])[0][:1]
        images = sorted(filter(is_image, here), key=zips.size_of, reverse=True)
        if chosen:
            images += scans.get(page_key(chosen[0].path), [])
            listing.sources.append(Source(*chosen[0], scans=tuple(images)))
            _leave_out_others(listing, versions, chosen, " (--file-group picks another)")
        else:
            listing.leave_out(f"not in the file group {file_group}", (v.path for v in versions))
        if not chosen and (missing := next((file for file in wanted if not file.path), None)):
            problem = f"{mets} lists {missing.address}, which is not there. Add it to the folder."
            listing.failures.append((mets, ProoferError(problem)))
    return listing


def _groups(
    mets: Path, pages: list[list[Listed]], known: dict[Path, Version], file_group: str | None
) -> list[str]:
    """The file groups to read, best first: the fullest, richest and latest that has text."""
    groups: dict[str, list[Version]] = {}
    for file in (file for page in pages for file in page):
        if file.path in known:
            groups.setdefault(file.group, []).append(known[file.path])
    if file_group:
        if named := [name for name in groups if name.casefold() == file_group.casefold()]:
            return named
        raise ProoferError(
            f"{mets} has no text in a file group {file_group}. "
            f"Give --file-group one of these: {', '.join(groups) or 'none'}."
        )

    places = {name: place for place, name in enumerate(groups)}

    def merit(name: str) -> tuple[object, ...]:
        is_blank = len(groups) > 1 and not has_text([version.path for version in groups[name]])
        is_truth = "gt" in re.split(r"[\W_]", name.casefold())
        return is_blank, is_truth, rank(groups[name][0]), -len(groups[name]), -places[name]

    return sorted(groups, key=merit)


def _leave_out_others(
    listing: Listing, versions: list[Version], chosen: list[Version], remedy: str = ""
) -> None:
    path, kind = chosen[0]
    files = f"{_NAMES.get(kind, kind.upper())} files"
    for other in versions:
        if other not in chosen:
            place = "" if other.path.parent == path.parent else f" in {path.parent}"
            reason = f"the same text is read from the {files}{place}{remedy}"
            listing.leave_out(ROLES.get(role(other.path), reason), [other.path])
