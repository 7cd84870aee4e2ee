"""`proofer export`: write a project's corrected files or its ground truth."""

import os
import shutil
from pathlib import Path

import click

from proofer.cli import options, output
from proofer.wording import counted

_ROOM = 2**20  # bytes


@click.command()
@options.store
@options.out_folder
@click.option(
    "--as", "kind", metavar="KIND", default="text", help="What to write; text by default."
)
def command(store: Path, out: Path, kind: str) -> None:
    """Write a project's corrected files or its ground truth.

    \b
    text     the files with decisions and automatic edits, each in its own format
    jsonl    every decision and read passage, as JSON Lines
    pairs    the read passages as .ocr.txt and .gt.txt, for `proofer train`
    changes  the corrections that people made, as CSV
    lines    the read lines as image crops with .gt.txt, to train an OCR engine
    rules    the consistent corrections, for `proofer rewrite`
    """
    from proofer.project import open_project

    read_only = not _can_record(store)
    with (
        options.progress_bar() as progress,
        open_project(store=store, read_only=read_only, progress=progress) as project,
    ):
        files, failures, notices = project.export(out, kind)
    for notice in notices:
        output.warn(notice)
    output.say(f"Wrote {counted(len(files), 'file')} to {out}.")
    output.fail_if_any(failures)


def _can_record(store: Path) -> bool:
    """Whether the export can go in the log. Work must get out of a full or read-only disk too."""
    writable = all(os.access(path, os.W_OK) for path in (store, store.parent))
    return writable and shutil.disk_usage(store.parent).free > _ROOM
