"""Having Tesseract read page images that come with no OCR."""

import os
import re
import shutil
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from proofer import formats, zips
from proofer.errors import ProoferError
from proofer.files import write_atomically
from proofer.formats.folders import is_image, is_pdf
from proofer.processes import core_count
from proofer.progress import Progress, unwatched
from proofer.readers.results import Notify, unheard
from proofer.scans.images import reference_to
from proofer.scans.pixels import Frame, as_png, count_frames, is_scanned, load, source_of
from proofer.wording import counted

_FEW = 0.25  # scans for each page of text: fewer are covers and plates, and are not read


def with_ocr(
    inputs: Iterable[Path],
    folder: Path,
    language: str | None,
    progress: Progress = unwatched,
    notify: Notify = unheard,
) -> list[Path]:
    """`inputs`, with `folder` for the page images among them, which are read into it as hOCR.

    Pages that `folder` already has are not read again. An image that cannot be read stays in
    the list, to be reported like any other bad page.
    """
    inputs = list(inputs)
    unread = {given: found for given in inputs if (found := _unread(given, notify)).scans}
    if not unread:
        return inputs
    kept = [given for given in inputs if given not in unread or unread[given].texts]
    jobs, failures = _jobs(unread, folder)
    if waiting := {target: frame for target, frame in jobs.items() if not target.exists()}:
        try:
            failures |= _read_all(waiting, language, progress, notify)
        except ProoferError as error:
            if not kept:
                raise
            notify(f"{counted(len(waiting), 'scan')} left out. {error}")
    if not any(target.exists() for target in jobs):
        if not kept:
            raise next(iter(failures.values()))
        return [*kept, *failures]
    places = ([given] * (given in kept) + [folder] * (given in unread) for given in inputs)
    return [*dict.fromkeys(chain(*places, failures))]


class _Unread(NamedTuple):
    scans: dict[Path, list[int] | None]  # the frames that have no text, or None for all
    texts: int  # the pages that have some


def _unread(given: Path, notify: Notify) -> _Unread:
    if is_image(given) and zips.is_file(given):
        return _Unread({given: None}, 0)
    listings = list(formats.list_books([given]))
    scans: dict[Path, list[int] | None] = {}
    texts = 0
    for path in (source.path for listing in listings for source in listing.sources):
        bare, with_text = _pages_of(path)
        scans |= {path: bare} if bare else {}
        texts += with_text
    if images := [path for listing in listings for path in listing.unread_scans()]:
        # With no text anywhere, a PDF is another copy of the images.
        scans = dict.fromkeys(images) | (scans if texts else {})
    count = sum(1 if frames is None else len(frames) for frames in scans.values())
    if 0 < count < _FEW * texts:
        notify(f"{counted(count, 'scan')} with no text left out, such as {next(iter(scans))}.")
        return _Unread({}, texts)
    return _Unread(scans, texts)


def _pages_of(path: Path) -> tuple[list[int], int]:
    """A file's scanned pages that have no text, and how many pages have some."""
    if not is_pdf(path):
        return [], 1
    from proofer.formats import pdf

    try:
        with pdf.opened(source_of(path)) as pages:
            bare = [n for n, page in enumerate(pages) if not pdf.has_text(page)]
            with_text = len(pages) - len(bare)
        return [n for n in bare if not with_text or is_scanned(Frame(path, n))], with_text
    except (ProoferError, OSError):
        return [], 1  # reading it gives the cause


def _jobs(
    unread: dict[Path, _Unread], folder: Path
) -> tuple[dict[Path, Frame], dict[Path, ProoferError]]:
    """The hOCR file that each page is read into, and the files that are no images."""
    scans = {path: frames for found in unread.values() for path, frames in found.scans.items()}
    places = [given if zips.is_folder(given) else given.parent for given in unread]
    root = os.path.commonpath([os.path.abspath(p) for p in (*places, *(s.parent for s in scans))])  # noqa: PTH100
    names = {path: Path(os.path.relpath(path, root)) for path in scans}
    uses = Counter(name.with_suffix("") for name in names.values())
    jobs, failures = {}, {}
    for path, name in names.items():
        stem = name if uses[name.with_suffix("")] > 1 else name.with_suffix("")
        try:
            count = count_frames(path)
        except ProoferError as error:
            failures[path] = error
            continue
        for number in scans[path] or range(count):
            page = f"-{number + 1:04}" if count > 1 else ""
            jobs[folder / f"{stem}{page}.hocr"] = Frame(path, number)
    return jobs, failures


def _read_all(
    jobs: dict[Path, Frame], language: str | None, progress: Progress, notify: Notify
) -> dict[Path, ProoferError]:
    from proofer.readers.first_choice import choose_models
    from proofer.scans import tesseract

    if shutil.which("tesseract") is None:
        raise ProoferError(
            "These are page images with no OCR, and Tesseract is not installed. "
            f"Run {tesseract.INSTALL}."
        )
    progress("Choosing a model for Tesseract", 0)
    models = choose_models(list(jobs.values()), language, notify)
    task = f"Reading {counted(len(jobs), 'page')} with Tesseract {models}"
    notify(f"{task}.")
    progress(task, 0)
    failures = {}
    pool = ThreadPoolExecutor(core_count())
    try:
        work = [(frame, pool.submit(_read, frame, models, path)) for path, frame in jobs.items()]
        for done, (frame, result) in enumerate(work, 1):
            try:
                result.result()
            except ProoferError as error:
                failures[frame.path] = error
            progress(task, done / len(work))
    finally:
        pool.shutdown(cancel_futures=True)
    return failures


def _read(frame: Frame, models: str, target: Path) -> None:
    from proofer.formats.ocr.hocr import HOPELESS_CHOICE
    from proofer.formats.patching.patches import escape
    from proofer.scans.tesseract import recognise

    output = recognise(as_png(load(frame)), models, "-c", "lstm_choice_mode=2")
    hocr = re.sub(rf"\s*{HOPELESS_CHOICE}", "", output.decode("utf-8", "replace"))
    name = escape(reference_to(Frame(frame.path), target.parent), "'")
    hocr = re.sub(r'image "[^"]*"', lambda _: f'image "{name}"', hocr, count=1)
    write_atomically(target, hocr.replace("ppageno 0", f"ppageno {frame.number}", 1).encode())
