"""Three pages of English, as Tesseract read them from worn scans."""

from pathlib import Path

from proofer.files import write_atomically

FOLDER = Path(__file__).parent


def copy_to(folder: Path) -> Path:
    """Put the pages and their scans in `folder`, and return it."""
    for path in FOLDER.glob("page-*"):
        write_atomically(folder / path.name, path.read_bytes())
    return folder
