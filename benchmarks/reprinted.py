"""A language that has no ground truth at hand: `python -m benchmarks.reprinted CODE FILE`.

FILE is clean text with a paragraph a line. It is printed, worn and read by Tesseract, and the
bare text of that reading is corrected.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.quality import figures, measured
from benchmarks.render import render_set
from benchmarks.situations import pages_of
from proofer import formats
from proofer.engine.engine import Engine

if __name__ == "__main__":
    code, file = sys.argv[1:]
    with TemporaryDirectory() as folder:
        render_set(Path(file).read_text("utf-8"), code, Path(folder), seed=77)
        pairs = formats.read_pairs(sorted(Path(folder).glob("*.hocr")))
    counts = measured(Engine(code), pages_of(pairs))
    print(counts["word_errors_before"], "errors; cut / precision / harm / marks:", figures(counts))
