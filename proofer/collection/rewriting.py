"""Applying a rewrite dictionary to every file of a tree."""

import os
from bisect import bisect_right
from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from proofer import formats
from proofer.collection.run import Report, Run
from proofer.document import Document, Edit
from proofer.engine.automata.rewriting import Rewriter
from proofer.errors import ProoferError
from proofer.formats.decoding import decode_exactly
from proofer.formats.folders import is_compressed
from proofer.formats.registry import MAX_BYTES
from proofer.progress import Progress, unwatched
from proofer.zips import size_of

_BLOCK = 2**20


def rewrite(
    run: Run, rewriter: Rewriter, encoding: str | None = None, progress: Progress = unwatched
) -> Report:
    done = 0
    with run.started():
        for book in run.books():
            for path, _, name, _ in book.sources:
                progress("Rewriting", done / max(run.size, 1))
                is_large = _BLOCK < size_of(path) <= MAX_BYTES
                with run.attempt(path):
                    if not (is_large and _stream(run, rewriter, path, name, encoding)):
                        _rewrite_whole(run, rewriter, path, name, encoding)
                done += size_of(path)
    return run.report


def _rewrite_whole(
    run: Run, rewriter: Rewriter, path: Path, name: str, encoding: str | None
) -> None:
    document = formats.read(path, encoding=encoding, may_be_blank=run.allows_blanks)
    if document.format == "text" and not document.markup:
        # One edit does for all the matches: no rule holds a line end, so those stay as they are.
        pieces = list(rewriter.rewrite_bytes(document.text.encode()))
        text = b"".join(piece for piece, _ in pieces).decode()
        edits, count = [Edit(0, len(document.text), text)], sum(count for _, count in pieces)
    else:
        edits = [edit for edit in rewriter.edits(document.text) if _is_in_prose(edit, document)]
        count = len(edits)
    formats.write_edited(run.outputs, document, name, edits)
    run.report.files += 1
    run.report.edits += count


def _is_in_prose(edit: Edit, document: Document) -> bool:
    following = bisect_right(document.markup, edit.start, key=lambda span: span[1])
    return following == len(document.markup) or edit.end <= document.markup[following][0]


def _stream(run: Run, rewriter: Rewriter, path: Path, name: str, encoding: str | None) -> bool:
    """Rewrite plain UTF-8 in blocks of lines. False if the file proves to be anything else."""
    counts = []

    def pieces(first: bytes, blocks: Iterator[bytes]) -> Iterator[bytes | memoryview]:
        yield BOM_UTF8 * first.startswith(BOM_UTF8)
        for block in chain([first.removeprefix(BOM_UTF8)], blocks):
            decode_exactly(block, "utf-8")  # raises unless it is text
            for piece, count in rewriter.rewrite_bytes(block):
                counts.append(count)
                yield piece

    if is_compressed(path) or not os.access(path, os.R_OK):
        return False
    with path.open("rb") as file:
        blocks = iter(lambda: file.read(_BLOCK) + file.readline(), b"")
        try:
            head = formats.read(path, next(blocks, b""), encoding)
            if (head.format, head.encoding) != ("text", "utf-8") or head.markup:
                return False
            with run.outputs.open(name) as output:
                output.writelines(pieces(head.source, blocks))
        except ProoferError:
            return False
    run.report.files += 1
    run.report.edits += sum(counts)
    return True
