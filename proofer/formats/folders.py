"""Which files make a book, in what order, and what their corrected copies are called."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath

from proofer.document import Document
from proofer.errors import ProoferError
from proofer.formats.registry import root_element

IMAGE_SUFFIXES = (
    *(".png", ".tif", ".tiff", ".jpg", ".jpeg", ".jp2"),
    *(".bmp", ".gif", ".webp", ".pbm", ".pgm", ".ppm", ".pnm"),
)
_NOT_PAGES = re.compile(
    r"^\.|^__MACOSX$|~$|^desktop\.ini$|\.(corrected|bak|lock|model|npz|zip|xsd|xsl|css|md5)$"
    r"|\.(proofer|db|sqlite3?)(-wal|-shm|-journal)?$",
    re.IGNORECASE,
)
# Suffixes that say which version of a page or line a file is: 0001.bin.png, 0001.gt.txt.
_ROLE = re.compile(r"\.(gt|ocr2?|pred|bin|nrm|raw|alto|page|hocr|abbyy|tiff?|png|jpe?g)$", re.I)
_COMPANION = re.compile(r"\.(gt\.\w+|ocr2\.\w+|pdf)$", re.IGNORECASE)


def find_files(inputs: Iterable[Path]) -> list[Path]:
    """The files named, and the pages in the folders named, each once."""
    return list(name_files(inputs))


def name_files(inputs: Iterable[Path]) -> dict[Path, str]:
    """Every page, with the path of its output below the output folder. No two are alike."""
    found: dict[str, tuple[Path, str]] = {}
    for given in inputs:
        if not given.exists():
            raise ProoferError(f"{given}: no such file or folder. Check the path.")
        for path in _pages_in(given) if given.is_dir() else [given]:
            name = path.name if path == given else path.relative_to(given).as_posix()
            found.setdefault(os.path.normpath(path.absolute()), (path, name))
    if len({name.casefold() for _, name in found.values()}) < len(found):
        root = os.path.commonpath(list(found))
        found = {
            place: (path, Path(place).relative_to(root).as_posix())
            for place, (path, _) in found.items()
        }
    uses = Counter(_exported(name).casefold() for _, name in found.values())
    return {
        path: _exported(name, keep_suffix=uses[_exported(name).casefold()] > 1)
        for path, name in found.values()
    }


def output_name(document: Document) -> str:
    return _exported(document.path.name)


def check_output(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse a file or folder to write to, if writing there would replace an input."""
    if not target.exists():
        return
    for given in inputs:
        if not given.exists():
            continue
        if target.is_dir():
            clash = target.samefile(given if given.is_dir() else given.parent)
        else:
            clash = target.samefile(given) or given.resolve() in target.resolve().parents
        if clash:
            raise ProoferError(
                f"writing to {target} would overwrite the input {given}. Choose another --out."
            )


def page_stem(name: str) -> str:
    """What the files of one page or line have in common: `0001` for `0001.bin.png`."""
    return _ROLE.sub("", PurePosixPath(name).stem)


def role(path: Path) -> str:
    """Which version of its page a file is: `gt` for `0001.gt.txt`."""
    return Path(path.stem).suffix[1:].lower()


def is_image(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def peek(path: Path) -> str:
    """The ASCII among a file's first bytes, whatever its encoding. Reading it reports any fault."""
    try:
        with path.open("rb") as file:
            return file.read(4096).replace(b"\0", b"").decode("ascii", "ignore")
    except OSError:
        return ""


def natural_order(path: Path) -> tuple[list[str | int], str]:
    """A sort key that puts page 2 before page 10."""
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if n % 2 else part for n, part in enumerate(parts)], path.name


def walk(folder: Path) -> Iterator[list[Path]]:
    """The files of each folder in a tree, in page order, less those that are never pages."""
    entries = sorted(
        (path for path in folder.iterdir() if not _NOT_PAGES.search(path.name)), key=natural_order
    )
    yield [path for path in entries if path.is_file()]
    for path in entries:
        if path.is_dir() and not path.is_symlink():
            yield from walk(path)


def _pages_in(folder: Path) -> Iterator[Path]:
    for files in walk(folder):
        texts = [path for path in files if not is_image(path) and not _is_mets(path)]
        # Beside a page's OCR, its ground truth, second reading and PDF are not further pages.
        read = {page_stem(path.name) for path in texts if not _COMPANION.search(path.name)}
        for path in texts:
            if not (_COMPANION.search(path.name) and page_stem(path.name) in read):
                yield path


def _is_mets(path: Path) -> bool:
    listing = root_element("mets|mods|trpDocMetadata")
    return path.suffix.lower() in (".xml", ".mets") and bool(re.match(listing, peek(path), re.S))


def _exported(name: str, keep_suffix: bool = False) -> str:
    """PDF and JSON are only read, and come out as text."""
    path = PurePosixPath(name)
    if path.suffix.lower() not in (".pdf", ".json"):
        return name
    return f"{name}.txt" if keep_suffix else str(path.with_suffix(".txt"))
