"""Tesseract's reading of the corpus's ground truth, in separate parts for training and testing."""

import re
from pathlib import Path
from typing import Literal

from benchmarks.corpus import FOLDER
from benchmarks.render import render_set
from proofer.places import cache_folder

CORPUS = FOLDER / "dev"
SOURCES = {"en": "en-mibio/*.gt.txt", "de": "de-cis/goethe-1.gt.txt", "ru": "ru-mixed/*.gt.txt"}
WORDS = 6000


def rendered_set(language: str, part: Literal["train", "test"]) -> Path:
    """A folder of `<page>.ocr.hocr` and `<page>.gt.txt`, rendered on first use and then cached.

    The training part is the start of the text and the test part its end.
    """
    lines = next(CORPUS.glob(SOURCES[language])).read_text("utf-8").splitlines()
    if language == "ru":  # its French passages would be misread for want of a model, not by wear
        lines = [line for line in lines if not re.search("[a-z]", line)]
    words = sum(len(line.split()) for line in lines)
    count = min(len(lines) * WORDS // words, len(lines) // 2)
    chosen = lines[:count] if part == "train" else lines[-count:]
    folder = cache_folder() / "rendered" / f"{language}-{part}"
    render_set("\n".join(chosen), language, folder, seed=0 if part == "train" else 1000)
    return folder
