"""Which files make a book, in what order, and what their corrected copies are called."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from hashlib import blake2b
from itertools import groupby
from pathlib import Path, PurePosixPath

from proofer.errors import ProoferError
from proofer.formats.registry import root_element

OnError = Callable[[OSError], None]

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


def find_files(inputs: Iterable[Path]) -> list[Path]:
    """The files named, and the pages in the folders named, each once."""
    return list(name_files(inputs))


def name_files(inputs: Iterable[Path]) -> dict[Path, str]:
    """Every page, with the path of its output below the output folder. No two are alike."""
    return {path: name for pages in name_folders(inputs) for path, name in pages.items()}


def name_folders(
    inputs: Iterable[Path], skip: Path | None = None, unreadable: OnError | None = None
) -> Iterator[dict[Path, str]]:
    """`name_files` one folder at a time, for a tree of any size. See `walk` for the options."""
    inputs = list(inputs)
    for given in inputs:
        if not given.exists():
            raise ProoferError(f"{given}: no such file or folder. Check the path.")
    root = None
    if len(inputs) > 1 and _clash(_folders(inputs, skip, lambda _: None)):
        root = os.path.commonpath([_place(p if p.is_dir() else p.parent) for p in inputs])
    for pages in _folders(inputs, skip, unreadable):
        if root:
            pages = {path: _place(path).relative_to(root).as_posix() for path in pages}
        uses = Counter(_exported(name).casefold() for name in pages.values())
        yield {
            path: _exported(name, keep_suffix=uses[_exported(name).casefold()] > 1)
            for path, name in pages.items()
        }


def _folders(
    inputs: list[Path], skip: Path | None, unreadable: OnError | None
) -> Iterator[dict[Path, str]]:
    """Each page once, named from its input. Files named in a row from one folder go together."""
    seen: set[bytes] = set()
    for (is_folder, parent), given in groupby(
        inputs, lambda path: (True, path) if path.is_dir() else (False, path.parent)
    ):
        for files in map(_pages_among, walk(parent, skip, unreadable)) if is_folder else [given]:
            pages = {}
            for path in files:
                if len(inputs) > 1:
                    if (mark := blake2b(bytes(_place(path)), digest_size=16).digest()) in seen:
                        continue
                    seen.add(mark)
                pages[path] = path.relative_to(parent).as_posix()
            if pages:
                yield pages


def _clash(folders: Iterable[dict[Path, str]]) -> bool:
    taken: set[int] = set()
    for pages in folders:
        names = {hash(_exported(name).casefold()) for name in pages.values()}
        if not taken.isdisjoint(names):
            return True
        taken |= names
    return False


def _place(path: Path) -> Path:
    return Path(os.path.normpath(path.absolute()))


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


def walk(
    folder: Path, skip: Path | None = None, unreadable: OnError | None = None
) -> Iterator[list[Path]]:
    """The files of each folder in a tree, in page order, less those that are never pages.

    It stays out of `skip`. A folder that cannot be listed raises, or is passed to `unreadable`.
    """
    try:
        entries = [path for path in folder.iterdir() if not _NOT_PAGES.search(path.name)]
        entries.sort(key=natural_order)
        files = [path for path in entries if path.is_file()]
    except OSError as error:
        if unreadable is None:
            raise
        unreadable(error)
        return
    yield files
    for path in entries:
        is_folder = path.is_dir() and not path.is_symlink()
        if is_folder and not (skip and skip.exists() and path.samefile(skip)):
            yield from walk(path, skip, unreadable)


def _pages_among(files: list[Path]) -> Iterator[Path]:
    texts = [path for path in files if not is_image(path) and not _is_mets(path)]
    # Beside a page's OCR, its other versions are not further pages.
    best: dict[str, int] = {}
    for path in texts:
        best[page_stem(path.name)] = min(_remoteness(path), best.get(page_stem(path.name), 9))
    return (path for path in texts if _remoteness(path) == best[page_stem(path.name)])


def _remoteness(path: Path) -> int:
    """0 for OCR; more for Calamari's bare text, a PDF, a second reading and ground truth."""
    return 2 if is_pdf(path) else {"pred": 1, "ocr2": 3, "gt": 4}.get(role(path), 0)


def _is_mets(path: Path) -> bool:
    listing = root_element("mets|mods|trpDocMetadata")
    return path.suffix.lower() in (".xml", ".mets") and bool(re.match(listing, peek(path), re.S))


def _exported(name: str, keep_suffix: bool = False) -> str:
    """PDF and JSON are only read, and come out as text."""
    path = PurePosixPath(name)
    if path.suffix.lower() not in (".pdf", ".json"):
        return name
    return f"{name}.txt" if keep_suffix else str(path.with_suffix(".txt"))
