"""Bytes to text, in a way that can be reversed exactly."""

import codecs
import re

from proofer.errors import ProoferError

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
_CYRILLIC = ("cp1251", "koi8_r")
_GUESSES = ["cp1252", *_CYRILLIC, "utf_16_le", "utf_16_be"]
_DECLARED = re.compile(rb"""\s*<(?:\?xml[^>]*encoding|[^\0]*?<meta[^>]*charset)=["']?([\w-]+)""")


def decode(data: bytes, encoding: str | None = None) -> str:
    """The text of a word list, a rule file or the like: no byte order mark, and line feeds."""
    return tidy(decode_exactly(data, encoding)[0])


def tidy(content: str) -> str:
    content = content.removeprefix(BOM)
    return content.replace("\r\n", "\n").replace("\r", "\n") if "\r" in content else content


def decode_exactly(data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """The content, with its mark and line ends, and the codec that turns it back into `data`."""
    marked = next((codec for mark, codec in _MARKS.items() if data.startswith(mark)), None)
    name = marked or encoding or _detect(data)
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
        raise ProoferError(
            f"line {line} is not valid {name}. Repair it, or name the encoding with --encoding."
        ) from None
    if "\0" in content:
        raise _binary()
    return content, codec


def _detect(data: bytes) -> str:
    declared = _DECLARED.match(data[:2048])
    # The rest of a long file has nothing to add to its first megabyte outside ASCII.
    first = None if data.isascii() else re.search(rb"[\x80-\xff]", data)
    sample = data[first.start() : first.start() + 2**20] if first else b""
    as_utf8 = sample.decode("utf-8", "ignore")
    lost = len(sample) - len(as_utf8.encode())
    # Legacy text hardly ever forms UTF-8 sequences, so a few bad bytes are damage.
    if len(sample) - lost - len(as_utf8) > 2 * lost and b"\0" not in data:
        return "utf-8"
    if declared and not declared[1].lower().startswith(b"utf"):
        return declared[1].decode()
    if data.isascii() and b"\0" not in data:
        return "utf-8"

    from charset_normalizer import from_bytes

    guess = from_bytes(data, cp_isolation=_GUESSES, threshold=0.5).best()
    if guess is None:
        raise _binary()
    if guess.encoding not in _CYRILLIC:
        return guess.encoding
    # Both put letters on the same bytes, and in a line or two the library takes either for cp1251.
    readings = {name: data[:100_000].decode(name, "ignore").lower() for name in _CYRILLIC}
    return max(_CYRILLIC, key=lambda name: sum(map(readings[name].count, "оеаинт")))


def _binary() -> ProoferError:
    return ProoferError(
        "this is a binary file, not text. Give the OCR output, or name its --encoding."
    )
