"""METS: the pages of a book, their order, and each page's files. Nothing is ever fetched."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import unquote

from proofer.errors import ProoferError
from proofer.formats.folders import walk
from proofer.formats.registry import load

if TYPE_CHECKING:
    from lxml.etree import _Element as Element


class Listed(NamedTuple):
    group: str
    address: str  # as the METS file gives it
    path: Path | None  # None if the file is not in the delivery


def read_mets(path: Path) -> list[list[Listed]]:
    """The files of each page in reading order. A page's files are in the order of their groups."""
    from lxml import etree

    try:
        parser = etree.XMLParser(resolve_entities=False, no_network=True)
        root = etree.fromstring(load(path).lstrip(), parser)
    except etree.XMLSyntaxError as error:
        raise ProoferError(
            f"{path}: line {error.lineno}: malformed XML. Repair it, or move it away to read the "
            "pages in the order of their names."
        ) from None
    delivery = _Delivery(path.parent)
    files = {
        file.get("ID", ""): Listed(_group(file), address, delivery.find(address))
        for file in root.iter("{*}file")
        if (address := _address(file))
    }
    places = {identifier: place for place, identifier in enumerate(files)}
    pages = (
        {name for part in page.iter("{*}fptr", "{*}area") if (name := part.get("FILEID")) in files}
        for page in _pages(root)
    )
    return [
        [files[name] for name in sorted(page, key=places.__getitem__)] for page in pages if page
    ]


def _pages(root: "Element") -> list["Element"]:
    maps = list(root.iter("{*}structMap"))
    maps.sort(key=lambda map: "physical" not in map.get("TYPE", "").lower())
    for structure in maps:
        divisions = [div for div in _in_order(structure) if div.find(".//{*}fptr") is not None]
        pages = [div for div in divisions if div.get("TYPE", "").lower().endswith("page")]
        leaves = [div for div in divisions if div.find("{*}div//{*}fptr") is None]
        if divisions:
            # Covers and plates have types of their own. A page's zones are part of that page.
            typed = set(pages)
            kept = typed | {div for div in leaves if typed.isdisjoint(div.iterancestors())}
            return [div for div in divisions if div in kept]
    return []


def _in_order(parent: "Element") -> Iterator["Element"]:
    divisions = parent.findall("{*}div")
    if all(re.fullmatch(r"\s*-?[0-9]{1,9}\s*", div.get("ORDER", "")) for div in divisions):
        divisions.sort(key=lambda div: int(div.get("ORDER", "")))
    for division in divisions:
        yield division
        yield from _in_order(division)


def _group(file: "Element") -> str:
    holders = [*file.iterancestors("{*}fileGrp"), file]
    return next((name for key in ("USE", "ID") for it in holders if (name := it.get(key))), "")


def _address(file: "Element") -> str | None:
    """The local one, if the file has a web address too."""
    addresses = [
        str(value)
        for location in file.iterfind("{*}FLocat")
        for key, value in location.items()
        if str(key).endswith("href")
    ]
    return min(addresses, key=lambda address: address.startswith("http"), default=None)


class _Delivery:
    """The files below a METS file's folder. An address never leads anywhere else."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._by_name: dict[str, list[Path]] = {}
        for files in walk(folder, unreadable=lambda _: None):
            for path in files:
                self._by_name.setdefault(path.name.casefold(), []).append(path)

    def find(self, address: str) -> Path | None:
        """The file whose path ends most like the address, which may be another machine's."""
        for spelling in address, unquote(address):
            parts = [part for part in re.split(r"[/\\]", spelling.casefold()) if part != "."]

            def likeness(path: Path, parts: list[str] = parts) -> tuple[int, int]:
                own = [part.casefold() for part in path.relative_to(self._folder).parts]
                ends = zip(reversed(own), reversed(parts), strict=False)
                return sum(mine == given for mine, given in ends), -len(own)

            if parts and (namesakes := self._by_name.get(parts[-1])):
                return max(namesakes, key=likeness)
        return None
