"""Applying a rewrite dictionary to every file of a tree."""

from codecs import BOM_UTF8
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from proofer import formats
from proofer.collection.run import Report, Run, size_of
from proofer.document import Edit
from proofer.engine.rewriting import Rewriter
from proofer.progress import Progress, unwatched


def rewrite(
    run: Run, rewriter: Rewriter, encoding: str | None = None, progress: Progress = unwatched
) -> Report:
    done = 0
    with run.started():
        for book in run.books():
            for path, name in book.items():
                progress("Rewriting", done / max(run.size, 1))
                with run.attempt():
                    _rewrite_file(run, rewriter, path, name, encoding)
                done += size_of(path)
    return run.report


def _rewrite_file(
    run: Run, rewriter: Rewriter, path: Path, name: str, encoding: str | None
) -> None:
    document = formats.read(path, encoding=encoding)

    def pieces(data: bytes | memoryview) -> Iterator[memoryview]:
        for piece, count in rewriter.rewrite_bytes(data):
            run.report.edits += count
            yield piece

    # No rule holds a line end, so a plain text's own are safe. It may have millions of matches,
    # which must not each become an object.
    if document.format != "text":
        edits = rewriter.edits(document.text)
        run.write_edited(document, name, edits)
        run.report.edits += len(edits)
    elif document.encoding != "utf-8":
        text = b"".join(pieces(document.text.encode())).decode()
        run.write_edited(document, name, [Edit(0, len(document.text), text)])
    else:
        mark = BOM_UTF8 * document.source.startswith(BOM_UTF8)
        run.write(path, name, chain([mark], pieces(memoryview(document.source)[len(mark) :])))
        run.report.files += 1
