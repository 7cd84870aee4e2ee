"""Inputs that have no text at all, which Tesseract reads before they are corrected."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from proofer import formats, zips
from proofer.errors import ProoferError
from proofer.files import real_path
from proofer.formats.books.contents import Contents
from proofer.formats.folders import is_image
from proofer.progress import Progress
from proofer.readers import Notify


def with_text(
    inputs: Sequence[Path],
    out: Path | None,
    language: str | None,
    progress: Progress,
    notify: Notify,
) -> Iterator[Path]:
    """The inputs, with `<input>.ocr` for the bare ones. That is where the screen looks too.

    With no `out` the run is dry, and takes only the OCR that is there already.
    """
    images = [given for given in inputs if is_image(given) and zips.is_file(given)]
    for given in inputs:
        if given in images[1:]:  # they are the pages of one book
            continue
        book = images if given in images else [given]
        may_read = out or ocr_folder(given).is_dir()
        if not (may_read and (given in images or _is_bare(given, out, notify))):
            yield from book
            continue
        if not out:
            notify(f"The OCR of {given} is taken from {ocr_folder(given)}, as it stands.")
            yield ocr_folder(given)
            continue
        try:
            yield from _read(book, language, progress, notify)
        except ProoferError as error:
            if len(book) == len(inputs):
                raise ProoferError(f"left out the scans of {given}. {error}") from None
            notify(f"{given}: {error}")
            yield from book  # for the run to name


def ocr_folder(given: Path) -> Path:
    return Path(f"{given if given.name.strip('.') else real_path(given)}.ocr")


def _read(book: list[Path], language: str | None, progress: Progress, notify: Notify) -> list[Path]:
    from proofer.readers.first_ocr import with_ocr

    folder = ocr_folder(book[0])
    if not os.access(folder if folder.exists() else folder.parent, os.W_OK):
        raise ProoferError(f"Their OCR cannot be written to {folder}. Copy them to another place.")
    inputs = with_ocr(book, folder, language, progress, notify)
    notify(f"The uncorrected OCR of {book[0]} is in {folder}.")
    return inputs


def _is_bare(given: Path, out: Path | None, notify: Notify) -> bool:
    """If it is, the run will not list it, and so what else it holds is named here."""
    if zips.is_folder(given) and Contents(given).has_text_file():
        return False
    has_scans, notices = False, []
    for listing in formats.list_books([given], skip=out):
        if listing.failures or not all(map(_is_scanned_pdf, listing.sources)):
            return False
        has_scans |= bool(listing.sources or listing.unread_scans())
        listing.account_for(lambda _: True)
        notices += listing.notices()
    for notice in notices if has_scans else ():
        notify(notice)
    return has_scans


def _is_scanned_pdf(source: formats.Source) -> bool:
    if source.format == "pdf":
        from proofer.formats import pdf
        from proofer.scans.pixels import source_of

        with suppress(ProoferError, OSError), pdf.opened(source_of(source.path)) as pages:
            return not any(map(pdf.has_text, pages))
    return False
