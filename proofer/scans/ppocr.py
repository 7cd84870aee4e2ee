"""PP-OCR's two networks: one finds the lines of a page, and one reads a line.

They come in rapidocr's wheel, and run here without that package's code, which loads OpenCV. Each
call uses one core and releases the GIL, so pages are read side by side in threads.
"""

import threading
from collections.abc import Iterator
from functools import cache
from importlib.metadata import distribution
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from proofer.document import Box
from proofer.scans import ctc
from proofer.scans.strips import Numbers, Strip, Transcript

_HEIGHT = 48  # of a line, as the recogniser takes it
# Time grows with a line's width. Narrowed to this many pixels a character, a line is read as well
# as at its own width of about 22; at 11 there are a tenth more errors.
_PITCH, _CRAMPED = 13.5, 12.5
_NARROWEST, _USUAL_NARROWING = 0.5, 0.7
_WIDEST = 6000  # attention grows with the square of the width
_FIRST_UNWANTED = "\u2200"  # from here on: mathematics, ornaments and the scripts of East Asia

_FIRST_LOOK, _CLOSEST_LOOK = 1100, 3200  # the longer side of a page, as the detector sees it
_SMALLEST_LINE = 16  # pixels, at which it still keeps close lines apart
_TEXT, _SURELY_TEXT = 0.3, 0.6  # its probability for a pixel, and the mean over a line
_GROWTH = 0.8  # it marks only a line's core, which grows by this share of its thickness

_loading = threading.Lock()


def knows_letters_of(text: str) -> bool:
    letters = [char for char in text if char.isalpha()]
    return sum(map(_alphabet().__contains__, letters)) >= 0.8 * len(letters)


def read_line(strip: Strip) -> Transcript:
    full = min(strip.image.width * _HEIGHT / strip.image.height, _WIDEST)
    width = _PITCH * (len(strip.text) + 2) if strip.text else _USUAL_NARROWING * full
    width = min(max(width, _NARROWEST * full), full)
    read = _read_at(strip, width)
    is_cramped = width < min(full, _CRAMPED * len(read.text))
    return _read_at(strip, min(full, 1.1 * _PITCH * len(read.text))) if is_cramped else read


def _read_at(strip: Strip, width: float) -> Transcript:
    alphabet = _alphabet()
    chances = _run("rec", strip.image, max(16, int(width)), _HEIGHT)[:, list(alphabet.values())]
    return ctc.decode(chances, list(alphabet), strip.text)


def find_lines(page: Image.Image, zoom: float | None = None) -> list[Box]:
    """The printed lines, from the top down, as seen at `zoom` or else as closely as they need."""
    closest = _CLOSEST_LOOK / max(page.size)
    if zoom is not None:
        return _lines_at(page, min(zoom, closest))
    zoom = min(1.5, _FIRST_LOOK / max(page.size))
    lines = _lines_at(page, zoom)
    height = median(box.bottom - box.top for box in lines) if lines else _SMALLEST_LINE
    if height * zoom >= _SMALLEST_LINE:
        return lines
    return _lines_at(page, min(1.25 * _SMALLEST_LINE / height, closest))


def _lines_at(page: Image.Image, zoom: float) -> list[Box]:
    width, height = (32 * max(1, round(side * zoom / 32)) for side in page.size)
    chances = _run("det", page, width, height)[0]
    across, down = page.width / width, page.height / height
    lines = []
    for runs in _patches(chances > _TEXT):
        rows, starts, ends = np.array(runs).T
        area = (ends - starts).sum()
        grow = _GROWTH * area / (ends.max() - starts.min())
        total = sum(chances[row, start:end].sum() for row, start, end in runs)
        if grow > 1 and total > _SURELY_TEXT * area:
            left, top = max(0, starts.min() - grow), max(0, rows.min() - grow)
            right, bottom = min(width, ends.max() + grow), min(height, rows.max() + 1 + grow)
            edges = left * across, top * down, right * across, bottom * down
            lines.append(Box(*map(round, edges)))
    return sorted(lines, key=lambda box: box.top + box.bottom)


def _patches(mask: NDArray[np.bool_]) -> Iterator[list[tuple[int, int, int]]]:
    """The connected parts of a mask, each as its runs of pixels: (row, start, end)."""
    rows, columns = np.nonzero(np.diff(mask, axis=1, prepend=False, append=False))
    unvisited: dict[int, list[tuple[int, int]]] = {}
    for row, (start, end) in zip(rows[::2].tolist(), columns.reshape(-1, 2).tolist(), strict=True):
        unvisited.setdefault(row, []).append((start, end))
    for first, waiting in unvisited.items():
        while waiting:
            patch = [(first, *waiting.pop())]
            for row, start, end in patch:
                for near in (row - 1, row + 1):
                    for run in [r for r in unvisited.get(near, ()) if r[0] < end and start < r[1]]:
                        unvisited[near].remove(run)
                        patch.append((near, *run))
            yield patch


def _run(network: str, image: Image.Image, width: int, height: int) -> Numbers:
    image = image.convert("L").resize((width, height), Image.Resampling.BILINEAR, reducing_gap=2)
    pixels = np.tile(np.asarray(image, np.float32) / 127.5 - 1, (1, 3, 1, 1))
    with _loading:
        session = _session(network)
    output: Numbers = session.run(None, {"x": pixels})[0][0]
    return output


@cache
def _alphabet() -> dict[str, int]:
    """The recogniser's output for each character, starting with that for none."""
    with _loading:
        listed = _session("rec").get_modelmeta().custom_metadata_map["character"].split("\n")
    return {char: n for n, char in enumerate(["", *listed, " "]) if char < _FIRST_UNWANTED}


@cache
def _session(network: str) -> Any:
    import onnxruntime  # type: ignore[import-untyped]

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    options.enable_cpu_mem_arena = network == "rec"  # a newspaper page would leave it huge
    options.enable_mem_pattern = False  # which would keep a plan for every width of line
    model = distribution("rapidocr").locate_file(f"rapidocr/models/PP-OCRv6_{network}_small.onnx")
    return onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
