"""What reading a file found, in a form that loads many times faster than its markup parses."""

import json
import zlib
from pathlib import Path

from proofer.collector import collector_paused
from proofer.document import Box, Document, Line, Page, Word
from proofer.errors import ProoferError
from proofer.formats.registry import FORMATS, MAX_BYTES
from proofer.formats.text import markup_of


def snapshot(document: Document) -> bytes:
    """All of a document but its path, text, source and encoding, as compressed JSON."""
    parts = document.format, document.pages, document.lines, document.words, document.markup
    return zlib.compress(json.dumps(parts, separators=(",", ":")).encode(), 1)


@collector_paused()
def restore(path: Path, text: str, source: bytes, encoding: str, saved: bytes) -> Document:
    """The document of a snapshot, which may come from anyone."""
    try:
        parts = json.loads(zlib.decompressobj().decompress(saved, MAX_BYTES))
        kind, pages, lines, words, *rest = parts
        if kind not in FORMATS or not pages:
            raise ValueError(kind)
        # Snapshots of version 0.1.0 end with the words.
        markup = rest[0] if rest else markup_of(text, path) if kind == "text" else ()
        return Document(
            path,
            text,
            kind,
            source,
            encoding,
            tuple(
                Page(int(start), int(end), size and tuple(size), image and str(image))
                for start, end, size, image in pages
            ),
            tuple(Line(int(start), int(end), box and Box(*box)) for start, end, box in lines),
            tuple(
                Word(int(start), int(end), box and Box(*box), confidence, tuple(rivals), font)
                for start, end, box, confidence, rivals, font in words
            ),
            tuple((int(start), int(end)) for start, end in markup),
        )
    except (zlib.error, ValueError, TypeError, OverflowError, RecursionError):
        raise ProoferError(
            f"{path}: its stored layout is damaged. Open it with --reread."
        ) from None
