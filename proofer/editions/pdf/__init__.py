"""A searchable PDF: each page's scan, with the corrected words lying unseen on their print."""

import logging
from collections.abc import Iterator
from io import BytesIO
from pathlib import Path
from typing import BinaryIO

from pypdf import PageObject, PdfReader, PdfWriter
from pypdf.errors import DependencyError, PyPdfError

from proofer.document import Document
from proofer.editions.manuscript import Manuscript
from proofer.editions.pdf.hidden import HiddenTextRemover
from proofer.editions.pdf.layer import TextLayer, placement
from proofer.editions.pdf.objects import add, pdf_object, set_contents, stream
from proofer.editions.pdf.pictures import Picture
from proofer.editions.pdf.words import PageWords, page_words
from proofer.errors import ProoferError
from proofer.formats import load
from proofer.formats.compression import unpacked
from proofer.progress import Progress
from proofer.scans import coordinates, pixels
from proofer.scans.images import find_image
from proofer.scans.pixels import Frame
from proofer.wording import counted

_A4 = 595, 842
_NO_SCAN = b"BT /Notice 12 Tf 60 800 Td (No scan was found for this page.) Tj ET\n"
_NOTICE_FONT = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
_PLACING = 0.5  # the share of the work that is done before the file is written

# pypdf would print each flaw of a file that it reads past.
logging.getLogger("pypdf").addHandler(logging.NullHandler())


def write(manuscript: Manuscript, file: BinaryIO, progress: Progress) -> list[str]:
    pages = [
        (document, number, find_image(document, number, manuscript.images))
        for document in manuscript.documents
        for number in range(len(document.pages))
    ]
    if not any(frame for *_, frame in pages):
        raise ProoferError(
            f"{manuscript.title}: a PDF needs the scans, and none was found. "
            "Name their folder with --images, or choose --as epub."
        )
    book = _Book(manuscript, len(pages), progress)
    for done, (page, words) in enumerate(zip(pages, _all_words(manuscript), strict=True)):
        progress("Placing the words", _PLACING * done / len(pages))
        book.add(*page, words)
    book.write(file)
    return book.notices()


def _all_words(manuscript: Manuscript) -> Iterator[PageWords]:
    for document, edits in zip(manuscript.documents, manuscript.edits, strict=True):
        yield from page_words(document, edits)


class _Book:
    def __init__(self, manuscript: Manuscript, page_count: int, progress: Progress) -> None:
        self._manuscript, self._page_count, self._progress = manuscript, page_count, progress
        self._writer = PdfWriter()
        self._layer = TextLayer()
        self._first_pages: dict[Path, int] = {}  # of each PDF that was taken in
        self._pictures_written = 0
        self._without_scan: list[str] = []
        self._without_boxes = self._set_in_type = 0

    def add(self, document: Document, number: int, frame: Frame | None, words: PageWords) -> None:
        if frame and (document.format == "pdf" or frame.path.suffix.lower() == ".pdf"):
            try:
                self._replace_text(document, number, frame, words)
            except (PyPdfError, DependencyError, LookupError, TypeError, ValueError) as error:
                raise ProoferError(
                    f"{frame.path}: this PDF cannot be copied ({error}). "
                    "Save it again with no password or restrictions."
                ) from error
            return
        if frame:
            picture = Picture(frame, document.pages[number].size, self._note_picture)
            page = self._writer.add_blank_page(*picture.size)
            resources: dict[str, object] = {"/XObject": {"/Scan": add(self._writer, picture)}}
            drawing = picture.drawing("/Scan")
        else:
            self._without_scan.append(document.path.name)
            page = self._writer.add_blank_page(*_A4)
            resources, drawing = {"/Font": {"/Notice": _NOTICE_FONT}}, _NO_SCAN
        page.update(pdf_object({"/Resources": resources}))
        self._without_boxes += bool(frame and words.lines and not words.has_boxes)
        size = _size(document, number, frame, words)
        text = self._layer.operators(words.in_shares(size), placement(page), [])
        set_contents(self._writer, page, [stream(drawing + text)], self._layer.font(self._writer))

    def _replace_text(
        self, document: Document, number: int, frame: Frame, words: PageWords
    ) -> None:
        page = self._page_of(document, frame)
        if not (words.is_edited if document.format == "pdf" else words.lines):
            return
        remover = HiddenTextRemover(self._writer, page)
        if document.format == "pdf" and not remover.removed:
            self._set_in_type += 1
            return
        size = _size(document, number, frame, words)
        text = self._layer.operators(words.in_shares(size), placement(page), remover.visible)
        contents = [stream(b"q\n"), *remover.contents, stream(b"\nQ\n" + text)]
        set_contents(self._writer, page, contents, self._layer.font(self._writer))

    def _page_of(self, document: Document, frame: Frame) -> PageObject:
        """A PDF is taken in whole, and the first one with its metadata, labels and attachments."""
        if frame.path not in self._first_pages:
            source = document.source if document.format == "pdf" else load(frame.path)
            reader = PdfReader(BytesIO(unpacked(source)))
            self._first_pages[frame.path] = len(self._writer.pages)
            if self._writer.pages:
                self._writer.append(reader)
            else:
                self._writer = PdfWriter(clone_from=reader)
        return self._writer.pages[self._first_pages[frame.path] + frame.number]

    def _note_picture(self) -> None:
        self._pictures_written += 1
        done = self._pictures_written / self._page_count
        self._progress("Writing the PDF", _PLACING + (1 - _PLACING) * done)

    def write(self, file: BinaryIO) -> None:
        self._layer.finish()
        if self._first_pages:
            self._writer.compress_identical_objects(remove_duplicates=False)
        else:
            self._writer.add_metadata({"/Title": self._manuscript.title, "/Creator": "proofer"})
            language = self._manuscript.language.partition("+")[0]
            if len(language) < 4:
                self._writer.root_object.update(pdf_object({"/Lang": language}))
        self._writer.pdf_header = max(self._writer.pdf_header, "%PDF-1.5")  # for JPEG 2000
        self._writer.write(file)

    def notices(self) -> list[str]:
        notices = []
        if missing := self._without_scan:
            notices += [
                f"No scan was found for {counted(len(missing), 'page')}, such as {missing[0]}."
            ]
        if self._without_boxes:
            pages = counted(self._without_boxes, "page")
            notices += [f"With no coordinates, the words of {pages} do not lie on their print."]
        if self._set_in_type:
            pages = counted(self._set_in_type, "page")
            notices += [f"The PDF's own type on {pages} stays uncorrected. Try --as prose or epub."]
        return notices


def _size(
    document: Document, number: int, frame: Frame | None, words: PageWords
) -> tuple[float, float] | None:
    """The page's size in the units of its boxes. Only a file that omits it costs a decoding."""
    if (size := document.pages[number].size) or not (frame and words.has_boxes):
        return size
    return coordinates.measure(document, number, pixels.load(frame))
