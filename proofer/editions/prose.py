"""Running text: a paragraph to a line, and a blank line between paragraphs."""

from typing import BinaryIO

from proofer.editions.manuscript import Manuscript
from proofer.editions.paragraphs import paragraphs
from proofer.progress import Progress


def write(manuscript: Manuscript, file: BinaryIO, progress: Progress) -> list[str]:
    for n, paragraph in enumerate(paragraphs(manuscript, progress)):
        text = paragraph.text.replace("\u00ad", "")
        file.write((f"\n{text}\n" if n else f"{text}\n").encode(errors="replace"))
    return []
