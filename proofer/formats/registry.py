"""The way in and out of each format.

A format is a module with a row in `FORMATS`, a signature in `recognition.py`, and two functions:

    read(document) -> Document      `document.text` is the file's exact content
    write(document, content, edits) -> str      the exact content with the edits patched in

A format with no `write` is exported as plain text.
"""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType

from proofer import zips
from proofer.collector import collector_paused
from proofer.document import Document, Edit, apply_edits
from proofer.errors import ProoferError
from proofer.files import read_at_most
from proofer.formats.compression import MAX_BYTES as MAX_BYTES
from proofer.formats.compression import head_of, inner_suffix, packed_like, unpacked
from proofer.formats.decoding import BOM, decode_exactly, decode_roughly
from proofer.formats.recognition import BINARY, HEAD, Foreign, recognise, recognise_bytes

# Each format's module, from the format that tells most about a page to the one that tells least.
FORMATS = {
    "page": "ocr.page",
    "abbyy": "ocr.abbyy",
    "hocr": "ocr.hocr",
    "alto": "ocr.alto",
    "tsv": "ocr.tsv",
    "djvu": "ocr.djvu",
    "miniocr": "ocr.miniocr",
    "textract": "ocr.cloud",
    "azure": "ocr.cloud",
    "calamari": "ocr.calamari",
    "tei": "tei",
    "icdar": "ocr.icdar",
    "text": "text",
    "html": "text",
    "pdf": "pdf",
}
_PAGE_SUFFIXES = (".txt", ".md", ".xml", ".hocr", ".html", ".tsv", ".json")


def identify(path: Path) -> str | Foreign:
    """A file's format, or what else it is, from its first bytes alone.

    A page that is damaged or cannot be opened passes for text, so that reading reports the cause.
    """
    try:
        with zips.open_file(path) as file:
            data = head_of(file, HEAD)
    except (OSError, ProoferError):
        return "text"
    if kind := recognise_bytes(data):
        return kind
    if (head := decode_roughly(data)) is None:
        return "text" if inner_suffix(path) in _PAGE_SUFFIXES else BINARY
    return recognise(head, inner_suffix(path))


@collector_paused()
def read(
    path: Path,
    data: bytes | None = None,
    encoding: str | None = None,
    may_be_blank: bool = False,
    may_be_data: bool = False,
) -> Document:
    """The document in a file of any format. `data` stands in for the file's bytes.

    An empty file is refused unless it `may_be_blank`, as one page among others may. A table, a
    log or the like is refused unless it `may_be_data`, as a word list may, and is then plain text.
    """
    source = load(path) if data is None else data
    try:
        content, codec, data = "", "utf-8", unpacked(source)
        if not (kind := recognise_bytes(data)):
            content, codec = decode_exactly(data, encoding)
            if content in ("", BOM) and not may_be_blank:
                raise ProoferError("the file is empty. Give a file that holds OCR text.")
            kind = recognise(content[:HEAD].removeprefix(BOM), inner_suffix(path))
        if isinstance(kind, Foreign):
            if not (may_be_data and content and kind.is_lines):
                raise ProoferError(f"this is {kind.name}, not a page of text. {kind.remedy}")
            kind = "text"
        document: Document = _module(kind).read(Document(path, content, kind, source, codec))
    except ProoferError as error:
        raise ProoferError(f"{path}: {error}") from None
    return document


@collector_paused()
def write(document: Document, edits: Iterable[Edit]) -> bytes:
    """The document's file with `edits` made and nothing else changed."""
    changes = [edit for edit in sorted(edits) if document.text[edit.start : edit.end] != edit.text]
    if not is_written_back(document.format):
        return apply_edits(document.text, changes).encode()
    if not changes:
        return document.source
    content = unpacked(document.source).decode(document.encoding)
    content = _module(document.format).write(document, content, changes)
    codec = "utf-8" if encoding_notice(document, changes) else document.encoding
    return packed_like(document.source, content.encode(codec, "xmlcharrefreplace"))


def is_written_back(name: str) -> bool:
    """Whether a file of this format comes out as itself, and not as plain text."""
    return hasattr(_module(name), "write")


def encoding_notice(document: Document, edits: Iterable[Edit]) -> str | None:
    """What to tell the user if `write` has to leave the file's encoding for UTF-8."""
    if document.format not in ("text", "tsv"):  # XML and HTML have character references
        return None
    try:
        "".join(edit.text for edit in edits).encode(document.encoding)
    except UnicodeEncodeError as error:
        letter = error.object[error.start]
        return f"{document.path.name} is written as UTF-8: {document.encoding} has no {letter!r}."
    return None


def load(path: Path) -> bytes:
    return read_at_most(path, MAX_BYTES)


def _module(name: str) -> ModuleType:
    return import_module(f"proofer.formats.{FORMATS[name]}")
