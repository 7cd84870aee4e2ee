"""What the workbench's commands share: their input and their engine."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from proofer import zips
from proofer.cli import options, output
from proofer.errors import ProoferError
from proofer.progress import Progress
from proofer.readers import Readers, read_all

if TYPE_CHECKING:
    from proofer.engine.engine import Engine
    from proofer.workbench.records import Record
    from proofer.workbench.samples import Sample
    from proofer.workbench.scf import Stream

scf_file = click.argument("file", metavar="[SCF]", required=False, type=options.PATH)
scf_or_pairs = click.argument("paths", metavar="[SCF | OCR TRUTH]", nargs=-1, type=options.PATH)


def names_scf(paths: Sequence[Path]) -> bool:
    """Whether `paths` mean SCF, in a file or on standard input, and not OCR with its truth."""
    if len(paths) != 1 or zips.is_folder(paths[0]):
        return not paths
    if not paths[0].is_file():  # a pipe cannot be read twice
        return True
    with paths[0].open("rb") as file:
        return b"<SCF" in file.read(4096).replace(b"\0", b"")


@contextmanager
def reading(path: Path | None = None) -> Iterator["Stream"]:
    from proofer.workbench import scf

    if path and str(path) != "-":
        with path.open("rb") as file:
            yield scf.read(file, str(path))
    elif sys.stdin.isatty():
        raise ProoferError("There is no input. Name it, or pipe in `proofer align OCR TRUTH`.")
    else:
        yield scf.read(sys.stdin.buffer, "Standard input")


def samples(
    paths: Sequence[Path], encoding: str | None, *others: Path | None
) -> Iterator["Sample"]:
    """`others` are further readings, which come last among each sample's."""
    from proofer.workbench.samples import read_samples, with_reading

    def warn(message: str) -> None:
        output.warn(f"Warning: {message}")

    found = read_samples(paths, warn, encoding)
    for other in filter(None, others):
        found = with_reading(list(found), other, warn, encoding)
    return found


def start_engine(
    records: Iterable["Record"], language: str | None, model: Path | None, progress: Progress
) -> "Engine":
    from proofer.engine.languages.description import UNKNOWN_LANGUAGE
    from proofer.workbench.records import ocr_text

    engine = options.engine_for(ocr_text(records), language, model, progress)
    if engine.language == UNKNOWN_LANGUAGE:
        output.warn(
            "Warning: the language is unknown, so nothing counts as corrected. Name it with "
            "--lang, or give --lang und to go by the text alone."
        )
    return engine


def read_again(
    samples: Sequence["Sample"], language: str, readers: Readers, progress: Progress
) -> list["Sample"]:
    """`samples` with the further readings that `proofer correct` would have."""
    documents = [sample.document for sample in samples]
    results = read_all(documents, language, readers, progress=progress, notify=output.warn)
    return [
        sample._replace(readings=result.readings)
        for sample, result in zip(samples, results, strict=True)
    ]


def precision_of(header: dict[str, str], given: float | None) -> float | None:
    """The precision that was given, or else the last one in the pipeline, which it passes on."""
    if given:
        header["precision"] = str(given)
    return float(header["precision"]) if "precision" in header else None
