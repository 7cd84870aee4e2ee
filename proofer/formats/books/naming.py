"""The books among a command's inputs, and what their corrected copies are called."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from hashlib import blake2b
from itertools import groupby
from pathlib import Path, PurePosixPath

from proofer import zips
from proofer.errors import ProoferError
from proofer.files import explained
from proofer.formats.books.choosing import Listing, Source
from proofer.formats.books.contents import format_of, is_mets
from proofer.formats.books.listing import Tree
from proofer.formats.folders import uncompressed
from proofer.formats.registry import is_written_back


def find_files(inputs: Iterable[Path], file_group: str | None = None) -> list[Path]:
    """The files named, and the pages in the folders named, each once."""
    return list(name_files(inputs, file_group))


def name_files(inputs: Iterable[Path], file_group: str | None = None) -> dict[Path, str]:
    """Every page, with the path of its output below the output folder. No two are alike."""
    listings = list(list_books(inputs, file_group))
    names = {source.path: source.name for listing in listings for source in listing.sources}
    if not names and (errors := [error for it in listings for _, error in it.failures]):
        raise errors[0]
    return names


def list_books(
    inputs: Iterable[Path], file_group: str | None = None, skip: Path | None = None
) -> Iterator[Listing]:
    """One book at a time, for a tree of any size. The folder `skip` is passed over."""
    inputs = list(inputs)
    for given in inputs:
        _require(given)
    root = None
    if len(inputs) > 1 and _clash(_listings(inputs, Tree(file_group, skip))):
        root = os.path.commonpath([_place(p if p.is_dir() else p.parent) for p in inputs])
    has_mets = False
    for listing in _listings(inputs, Tree(file_group, skip), root):
        has_mets |= listing.mets is not None
        uses = Counter(_exported(source).casefold() for source in listing.sources)
        listing.sources = [
            source._replace(name=_exported(source, uses[_exported(source).casefold()] > 1))
            for source in listing.sources
        ]
        yield listing
    if file_group and not has_mets:
        raise ProoferError(f"{inputs[0]}: there is no METS file. Leave out --file-group.")


def _require(path: Path) -> None:
    try:
        if not (zips.is_file(path) or zips.is_folder(path)):
            path.stat()
    except (FileNotFoundError, NotADirectoryError):
        raise ProoferError(f"{path}: no such file or folder. Check the path.") from None
    except OSError as error:
        raise explained(error) from None


def _listings(inputs: list[Path], tree: Tree, root: str | None = None) -> Iterator[Listing]:
    """Each page once, named from `root` or else from its input."""
    seen: set[bytes] = set()
    for base, listing in _from_inputs(inputs, tree):
        sources, listing.sources = listing.sources, []
        for source in sources:
            if len(inputs) > 1:
                if (mark := blake2b(bytes(_place(source.path)), digest_size=16).digest()) in seen:
                    continue
                seen.add(mark)
            name = _place(source.path).relative_to(root) if root else source.path.relative_to(base)
            unzipped = re.sub(r"(?i)(?<=[^/])\.zip/", "/", name.as_posix())
            listing.sources.append(source._replace(name=unzipped))
        yield listing


def _from_inputs(inputs: list[Path], tree: Tree) -> Iterator[tuple[Path, Listing]]:
    """Files named in a row from one folder go together."""
    for (is_folder, base), given in groupby(
        inputs, lambda path: (True, path) if zips.is_folder(path) else (False, path.parent)
    ):
        paths = list(given)
        if is_folder:
            yield from ((base, listing) for listing in tree.books(base))
        elif all(map(is_mets, paths)):
            yield from ((base, listing) for listing in tree.described(paths))
        else:
            yield base, Listing(base if paths[1:] else paths[0], [*map(_named, paths)])


def _named(path: Path) -> Source:
    """It is read whatever it is. A pipe can be read only once, and so is not looked into."""
    kind = format_of(path) if zips.is_file(path) else "text"
    return Source(path, kind if isinstance(kind, str) else "text")


def _clash(listings: Iterable[Listing]) -> bool:
    taken: set[int] = set()
    for listing in listings:
        names = {hash(_exported(source).casefold()) for source in listing.sources}
        if not taken.isdisjoint(names):
            return True
        taken |= names
    return False


def _place(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


def _exported(source: Source, keep_suffix: bool = False) -> str:
    """A format that is only read comes out as text."""
    path = uncompressed(PurePosixPath(source.name))
    if is_written_back(source.format):
        return source.name
    return f"{source.name}.txt" if keep_suffix else str(path.with_suffix(".txt"))
