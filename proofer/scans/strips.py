"""Cutting one printed line out of a page, level and without its neighbours.

A file gives only the rectangle around a line. On a skewed or curved page that also holds parts of
the lines above and below, so the line is followed through the ink. Say it falls by 20 pixels from
left to right. Its rectangle is cut into upright slices, each of which gives the ink in each row.
Shifting the slices against each other by -10 to +10 pixels stacks those profiles most sharply, and
the densest band of the stack is the height of the small letters, which sets the strip's edges.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from PIL import Image

from proofer.document import Box

SIDE_MARGIN = 0.3  # in line heights: room for a mark that the OCR left out of its rectangle
_ABOVE, _BELOW = 0.9, 0.7  # the reach of ascenders and descenders, in heights of a small letter
_STEEPEST = 0.12  # about seven degrees
_MOST_SLICES = 24
_FAINTEST_INK = 40  # grey levels below the paper

Numbers = NDArray[np.floating]


class Strip(NamedTuple):
    """A line to be read: black ink on white."""

    image: Image.Image
    text: str = ""  # what the OCR read in it, if anything


class Transcript(NamedTuple):
    """What a recogniser read in a strip."""

    text: str = ""
    confidence: bytes = b""  # from 0 to 255 for each character

    @classmethod
    def of(cls, read: Iterable[tuple[str, float]]) -> "Transcript":
        """From characters with their probabilities. Words end up one space apart."""
        text, confidence = "", bytearray()
        for characters, probability in read:
            if not (characters == " " and text[-1:] in ("", " ")):
                text += characters
                confidence += bytes([round(255 * min(1, probability))] * len(characters))
        text = text.rstrip()
        return cls(text, bytes(confidence[: len(text)]))

    @property
    def certainty(self) -> float:
        """The mean confidence, from 0 to 1."""
        return sum(self.confidence) / (255 * len(self.text) or 1)


class Course(NamedTuple):
    """Where a line runs: for each column of pixels from `left` on, its first row."""

    left: int
    tops: NDArray[np.intp]
    height: int

    def cut(self, page: Image.Image) -> Image.Image:
        top, bottom = int(self.tops.min()), int(self.tops.max()) + self.height
        first, last = max(0, top), min(page.height, bottom)
        area = np.asarray(page.crop((self.left, first, self.left + len(self.tops), last)))
        rows = np.clip(np.arange(self.height)[:, None] + self.tops, first, last - 1) - first
        return Image.fromarray(area[rows, np.arange(len(self.tops))])


def strip_of(page: Image.Image, box: Box, text: str = "") -> Strip:
    """The line in `box`, which must lie on the page."""
    grey = np.asarray(follow(page, box).cut(page).convert("L"))
    return Strip(Image.fromarray((255 - 255 * _ink(grey)).astype(np.uint8)), text)


def follow(page: Image.Image, box: Box, side_margin: float = SIDE_MARGIN) -> Course:
    """The course of the line that runs through the middle of `box`."""
    top, bottom = int(box.top), max(int(box.bottom), int(box.top) + 1)
    height = bottom - top
    left = max(0, int(box.left - side_margin * height))
    right = min(page.width, int(box.right + side_margin * height) + 1)
    grey = np.asarray(page.crop((left, top, right, bottom)).convert("L"))
    width = right - left

    edges = np.linspace(0, width, np.clip(width * 2 // (3 * height), 1, _MOST_SLICES) + 1)
    profiles = np.add.reduceat(_ink(grey), edges[:-1].astype(int), axis=1).T
    places = (edges[:-1] + edges[1:]) / (2 * width) - 0.5
    windows = sliding_window_view(np.pad(profiles, ((0, 0), (height, height))), height, axis=1)

    def shifted(shifts: Numbers) -> Numbers:
        """The profiles, each moved by its shift. A table of shifts gives one set for each row."""
        starts = np.rint(height + shifts).astype(int).clip(0, 2 * height)
        moved: Numbers = windows[np.arange(len(places)), starts]
        return moved

    steepest = int(min(0.8 * height, _STEEPEST * width)) if len(places) > 2 else 0
    falls = _around_zero(steepest, 1 + height // 60)
    fall = falls[(shifted(np.outer(falls, places)).sum(1) ** 2).sum(1).argmax()]
    curve = np.array([0.0, fall, 0.0])
    if len(places) > 4:  # a page bends towards its binding
        steps, usual = _around_zero(height // 6, 1 + height // 60), shifted(fall * places).sum(0)
        best = steps[(shifted(np.add.outer(steps, fall * places)) @ usual).argmax(0)]
        curve += np.polyfit(places, best, 2, w=np.sqrt(profiles.sum(1)) + 1)

    first, last = _small_letters(shifted(np.polyval(curve, places)).sum(0))
    size = last - first
    if size > 0.2 * (height - abs(fall)):
        first, last = max(0, round(first - _ABOVE * size)), min(height, round(last + _BELOW * size))
    else:  # a rule, or no ink at all
        first, last = 0, height
    shifts = np.rint(np.polyval(curve, np.linspace(-0.5, 0.5, width))).astype(np.intp)
    return Course(left, top + first + shifts, last - first)


def _around_zero(reach: int, step: int) -> Numbers:
    """The smallest first, so that it wins a tie."""
    return np.array([0.0, *(sign * n for n in range(step, reach + 1, step) for sign in (-1, 1))])


def _ink(grey: NDArray[np.uint8]) -> Numbers:
    """From 0 for the paper to 1 for the print, whatever their shades."""
    dark, paper = np.percentile(grey[::2, ::3], (2, 75))
    ink: Numbers = (np.float32(paper) - grey) / np.float32(max(paper - dark, _FAINTEST_INK))
    return ink.clip(0, 1)


def _small_letters(profile: Numbers) -> tuple[int, int]:
    """The dense band of rows that is nearest the middle."""
    dense = np.flatnonzero(profile > 0.45 * profile.max())
    if not len(dense):
        return 0, 0
    bands = np.split(dense, np.flatnonzero(np.diff(dense) > len(profile) / 4) + 1)
    band = min(bands, key=lambda rows: abs(rows[0] + rows[-1] - len(profile)) - len(rows))
    return int(band[0]), int(band[-1]) + 1
