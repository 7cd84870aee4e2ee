"""Which format a file has, and the way in and out of each.

A format is a module of this package with a row in `SIGNATURES` and two functions:

    read(document) -> Document      `document.text` is the file's exact content
    write(document, content, edits) -> str      the exact content with the edits patched in

A format with no `write` is exported as plain text.
"""

import re
from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from types import ModuleType

from proofer.collector import collector_paused
from proofer.document import Document, Edit, apply_edits
from proofer.errors import ProoferError
from proofer.files import read_at_most
from proofer.formats.decoding import BOM, decode_exactly

MAX_BYTES = 512 * 2**20

_PROLOGUE = r"\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)\s*)*+"


def root_element(name: str) -> str:
    return rf"{_PROLOGUE}<(?:[\w.-]+:)?(?:{name})[\s/>]"


# What each format's content begins with. Anything else is plain text.
SIGNATURES = {
    "tei": root_element("TEI"),
    "alto": root_element("alto"),
    "page": root_element("PcGts"),
    "abbyy": root_element(r"document(?=[^>]*FineReader|[^>]*>\s*<(?:\w+:)?page\s)"),
    "calamari": r"""\s*\{.*?"predictions"\s*:""",
    "icdar": r"(?:.{0,999}?\n)?[ \t]*\[OCR_toInput\]",
    "hocr": r"""\s*<.*?\s(?i:class|name)\s*=\s*["']?(?:[\w -]{0,99} )?ocrx?[_-][a-z]""",
    # Its header, even where a spreadsheet has altered the table, or else its first row.
    "tsv": r"(?i:.{0,999}?(?:page.num\W+block.num|block.num\W+page.num))"
    r"|1\t\d+(?:\t0){6}\t\d+\t\d+\t-1",
}
_OTHER_MARKUP = r"\s*<(?:\?xml\s|(?i:!DOCTYPE\s|html[\s>])|[\w:.-]+\s[^<>]*xmlns)"
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s{0,999}%PDF-")  # as some servers send it
_IMAGE = re.compile(rb"\x89PNG|\xff\xd8\xff|II\*\0|MM\0\*|\0\0\0\x0cjP")
_HEAD = 2**16


@collector_paused()
def read(
    path: Path, data: bytes | None = None, encoding: str | None = None, may_be_blank: bool = False
) -> Document:
    """The document in a file of any format. `data` stands in for the file's bytes.

    An empty file is refused unless it `may_be_blank`, as one page among others may.
    """
    data = load(path) if data is None else data
    try:
        unread = _identify(path, data, encoding, may_be_blank)
        document: Document = _module(unread.format).read(unread)
    except ProoferError as error:
        raise ProoferError(f"{path}: {error}") from None
    return document


@collector_paused()
def write(document: Document, edits: Iterable[Edit]) -> bytes:
    """The document's file with `edits` made and nothing else changed."""
    changes = [edit for edit in sorted(edits) if document.text[edit.start : edit.end] != edit.text]
    module = _module(document.format)
    if not hasattr(module, "write"):
        return apply_edits(document.text, changes).encode()
    if not changes:
        return document.source
    content: str = module.write(document, document.source.decode(document.encoding), changes)
    if encoding_notice(document, changes):
        return content.encode()
    return content.encode(document.encoding, "xmlcharrefreplace")


def encoding_notice(document: Document, edits: Iterable[Edit]) -> str | None:
    """What to tell the user if `write` has to leave the file's encoding for UTF-8."""
    if document.format not in ("text", "tsv"):  # markup has character references
        return None
    try:
        "".join(edit.text for edit in edits).encode(document.encoding)
    except UnicodeEncodeError as error:
        letter = error.object[error.start]
        return f"{document.path.name} is written as UTF-8: {document.encoding} has no {letter!r}."
    return None


def load(path: Path) -> bytes:
    return read_at_most(path, MAX_BYTES)


def _identify(path: Path, data: bytes, encoding: str | None, may_be_blank: bool) -> Document:
    if _PDF.match(data):
        return Document(path, "", "pdf", data)
    if _IMAGE.match(data):
        raise ProoferError(
            "this is an image, not text. Give its OCR; `proofer` makes that from readable images."
        )
    content, codec = decode_exactly(data, encoding)
    if content in ("", BOM) and not may_be_blank:
        raise ProoferError("the file is empty. Give a file that holds OCR text.")
    return Document(path, content, _recognise(content[:_HEAD].removeprefix(BOM)), data, codec)


def _recognise(head: str) -> str:
    for name, signature in SIGNATURES.items():
        if re.match(signature, head, re.DOTALL):
            return name
    if re.match(_OTHER_MARKUP, head):
        raise ProoferError(
            "this markup is not hOCR, ALTO, PAGE, ABBYY or TEI. Export the OCR as one of those."
        )
    return "text"


def _module(name: str) -> ModuleType:
    return import_module(f"proofer.formats.{name}")
