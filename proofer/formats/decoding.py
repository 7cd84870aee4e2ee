"""Bytes to text, in a way that can be reversed exactly."""

import codecs
import re
from contextlib import suppress
from typing import TYPE_CHECKING

from proofer.document import Document
from proofer.errors import ProoferError
from proofer.formats.compression import unpacked

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

BOM = "\ufeff"
LINE_END = re.compile(r"\r\n?|\n")

# Codecs that name the byte order leave the mark in the text, so encoding restores it.
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_DECLARED = re.compile(rb"""\s*<(?:\?xml[^>]*encoding|[^\0]*?<meta[^>]*charset)=["']?([\w-]+)""")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
_GUESSES = ["cp1252", "cp1251", "koi8_r", "utf_16_le", "utf_16_be"]
_RARER = ["mac-roman", "cp850", "cp1250", "iso8859-2", "cp852"]
_INSIDE_A_WORD = re.compile(r"(?<=[a-z])[^\0-\x7f](?=[a-z])")
_SAMPLE = 2**18
# Coherence, from 0 to 1, is how well a reading's letter frequencies fit some language.
_COHERENT = 0.45
_CLEAR_LEAD = 0.2
_FEW_BYTES = 300


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a rule file or the like, which no option describes: no mark, and line feeds."""
    return tidy(decode_exactly(data, encoding, "Save the file as UTF-8.")[0])


def content_of(document: Document) -> str:
    """The whole text of a document's file, with no mark, and line feeds."""
    return tidy(unpacked(document.source).decode(document.encoding))


def decode_roughly(head: bytes) -> str | None:
    """Enough of a file's start to tell its format, whatever its encoding. None if it is binary."""
    codec = _marked(head) or "utf-8"
    if codec == "utf-8" and b"\0" in head:
        # Text in UTF-16 has nearly all its NULs on one side of each pair of bytes.
        even, odd = head[::2].count(0), head[1::2].count(0)
        if max(even, odd) > max(9 * min(even, odd), len(head) / 50):
            codec = "utf-16-be" if even > odd else "utf-16-le"
    text = head.decode(codec, "replace").removeprefix(BOM)
    # A few NULs are damage, which reading the file will name.
    return None if len(_CONTROL.findall(text, 0, 2000)) > max(2, len(text[:2000]) / 20) else text


def tidy(content: str) -> str:
    content = content.removeprefix(BOM)
    return content.replace("\r\n", "\n").replace("\r", "\n") if "\r" in content else content


def decode_exactly(
    data: bytes,
    encoding: str | None = None,
    remedy: str = "Name its encoding with --encoding, or save the file as UTF-8.",
) -> tuple[str, str]:
    """The content, with its mark and line ends, and the codec that turns it back into `data`."""
    name = _marked(data) or encoding or _stated(data) or _guessed(data, remedy)
    try:
        codec = codecs.lookup(name).name
        codec = {"utf-8-sig": "utf-8", "utf-16": "utf-16-le"}.get(codec, codec)
        content = data.decode(codec)
    except LookupError:
        raise ProoferError(
            f"unknown encoding {name!r}. Give --encoding a name such as utf-8, cp1251 or koi8-r."
        ) from None
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise ProoferError(f"line {line} is not valid {name}. {remedy}") from None
    if "\0" in content:
        raise _binary(content.count("\n", 0, content.index("\0")) + 1, remedy)
    return content, codec


def _marked(data: bytes) -> str | None:
    return next((codec for mark, codec in _MARKS.items() if data.startswith(mark)), None)


def _stated(data: bytes) -> str | None:
    """The encoding that the file itself settles. None for plain text that is not UTF-8."""
    if b"\0" in data:
        return None
    if not data.isascii() and _is_utf8(data):  # editors save so, and leave the declaration
        return "utf-8"
    if declared := _DECLARED.match(data[:2048]):
        return "utf-8" if declared[1].lower().startswith(b"utf") else declared[1].decode()
    is_markup = data[:2048].lstrip().startswith(b"<") and data[-2048:].rstrip().endswith(b">")
    return "utf-8" if is_markup or data.isascii() else None


def _is_utf8(data: bytes) -> bool:
    """Legacy text hardly ever forms UTF-8 sequences, so a few bad bytes among them are damage."""
    with suppress(UnicodeError):
        return bool(data.decode())
    text = data.decode("utf-8", "ignore")
    good_bytes = len(text.encode())
    return good_bytes - len(text) > 2 * (len(data) - good_bytes)


def _guessed(data: bytes, remedy: str) -> str:
    """The library's choice, provided that no other reading comes close to it."""
    from charset_normalizer import from_bytes

    readings = list(from_bytes(data, cp_isolation=_GUESSES, threshold=0.5))
    names = [codecs.lookup(reading.encoding).name for reading in readings]
    if readings and _is_clear(*readings):
        if not (rivals := _neater(data, readings[0].encoding)):
            return readings[0].encoding
        names = rivals
    if b"\0" in data:
        raise _binary(data.count(b"\n", 0, data.index(0)) + 1, remedy)
    perhaps = " or ".join(names) or "binary"
    raise ProoferError(f"the encoding is unclear: not UTF-8, perhaps {perhaps}. {remedy}")


def _neater(data: bytes, guess: str) -> list[str]:
    """The rarer encodings that put far fewer signs and capitals inside words than `guess` does.

    Any byte is some character, so Mac Roman's "été" passes for cp1252, as "ŽtŽ".
    """

    def oddities(codec: str) -> int:
        inside = _INSIDE_A_WORD.findall(data[:_SAMPLE].decode(codec, "replace"))
        return sum(not (char.islower() or char in "’–—…«»\xa0\xad") for char in inside)

    own = oddities(guess)
    return [codec for codec in _RARER if own > 1 and oddities(codec) < own / 4]


def _is_clear(best: "CharsetMatch", *rivals: "CharsetMatch") -> bool:
    coherence = max(same.coherence for same in [best, *best.submatch])
    return coherence >= _COHERENT and all(
        coherence - rival.coherence >= _CLEAR_LEAD
        and (len(best.raw) >= _FEW_BYTES or rival.chaos > best.chaos)
        for rival in rivals
    )


def _binary(line: int, remedy: str) -> ProoferError:
    return ProoferError(
        f"this is a binary file, or in an unusual encoding: line {line} has a NUL. {remedy}"
    )
