"""Writing corrected copies."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from proofer.document import Document, Edit
from proofer.errors import ProoferError
from proofer.files import real_path
from proofer.formats.registry import encoding_notice, write
from proofer.outputs import Outputs


def outputs_of(document: Document, name: str, edits: Sequence[Edit]) -> dict[str, bytes]:
    """The edited document, by file name. A PDF comes out as text and as hOCR."""
    outputs = {name: write(document, edits)}
    if document.format == "pdf":
        from proofer.formats.pdf import as_hocr

        outputs[f"{name.removesuffix('.txt')}.hocr"] = as_hocr(document, edits)
    return outputs


def write_edited(outputs: Outputs, document: Document, name: str, edits: Sequence[Edit]) -> None:
    for output, data in outputs_of(document, name, edits).items():
        outputs.write(output, data)
    outputs.notices += filter(None, [encoding_notice(document, edits)])


def check_output(target: Path, inputs: Iterable[Path]) -> None:
    """Refuse a file or folder to write to, if writing there would replace an input."""
    if not target.exists():
        return
    for given in inputs:
        if not given.exists():
            continue
        if target.is_dir():
            clash = target.samefile(given if given.is_dir() else given.parent)
        else:
            clash = target.samefile(given) or real_path(given) in real_path(target).parents
        if clash:
            raise ProoferError(
                f"writing to {target} would overwrite the input {given}. Choose another --out."
            )
