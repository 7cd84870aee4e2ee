"""What the names of files tell, and the files of a tree in page order."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath, PurePosixPath

from proofer import zips
from proofer.errors import ProoferError
from proofer.formats import compression

OnError = Callable[[OSError], None]

IMAGE_SUFFIXES = (
    *(".png", ".tif", ".tiff", ".jpg", ".jpeg", ".jp2"),
    *(".bmp", ".gif", ".webp", ".pbm", ".pgm", ".ppm", ".pnm"),
)
# The system's files and proofer's own, which nobody takes for part of a book.
HIDDEN = re.compile(
    r"^\.|^__MACOSX$|^(desktop\.ini|thumbs\.db)$|\.(corrected|lock|proofer)$"
    r"|\.(proofer|db|sqlite3?)-(wal|shm|journal)$",
    re.IGNORECASE,
)
BACKUP = re.compile(r"~$|\.(bak|orig)$", re.IGNORECASE)
# Suffixes that say which version of a page or line a file is: 0001.bin.png, 0001.gt.txt.
_ROLE = re.compile(r"\.(gt|ocr2?|pred|bin|nrm|raw|alto|page|hocr|abbyy|tiff?|png|jpe?g)$", re.I)


def page_stem(name: str) -> str:
    """What the files of one page or line have in common: `0001` for `0001.bin.png`."""
    return _ROLE.sub("", uncompressed(PurePosixPath(name)).stem)


def role(path: Path) -> str:
    """Which version of its page a file is: `gt` for `0001.gt.txt`."""
    rest, _, last = uncompressed(path).stem.rpartition(".")
    return last.lower() if rest else ""


def is_compressed(path: Path) -> bool:
    return path != uncompressed(path)


def uncompressed(path: PurePath) -> PurePath:
    return path.with_suffix("") if path.suffix.lower() in compression.SUFFIXES else path


def is_image(path: Path) -> bool:
    return path.suffix.lower() in IMAGE_SUFFIXES


def is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"


def peek(path: Path) -> str:
    """The ASCII among a file's first bytes, whatever its encoding. Reading it reports any fault."""
    try:
        with zips.open_file(path) as file:
            return file.read(4096).replace(b"\0", b"").decode("ascii", "ignore")
    except (OSError, ProoferError):
        return ""


def natural_order(path: Path) -> tuple[list[str | int], str]:
    """A sort key that puts page 2 before page 10."""
    parts = re.split(r"([0-9]+)", path.stem.casefold())
    return [int(part) if n % 2 else part for n, part in enumerate(parts)], path.name


def walk(folder: Path, unreadable: OnError | None = None) -> Iterator[list[Path]]:
    """The files of each folder in a tree, in page order, less hidden ones and backups.

    A folder that cannot be listed raises, or is passed to `unreadable`.
    """
    try:
        entries = [path for path in zips.entries(folder) if not HIDDEN.search(path.name)]
    except OSError as error:
        if unreadable is None:
            raise
        unreadable(error)
        return
    entries.sort(key=natural_order)
    yield [path for path in entries if zips.is_file(path) and not BACKUP.search(path.name)]
    for path in entries:
        if zips.is_folder(path) and not (zips.is_zip(path) or path.is_symlink()):
            yield from walk(path, unreadable)
