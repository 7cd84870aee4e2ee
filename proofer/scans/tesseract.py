"""Having Tesseract read page images that come with no OCR."""

import os
import re
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path, PurePosixPath

from proofer import formats
from proofer.errors import ProoferError
from proofer.files import write_atomically
from proofer.formats.folders import is_image, is_pdf, walk
from proofer.progress import Progress, unwatched
from proofer.scans.images import Frame
from proofer.wording import counted

MODELS = {"en": "eng", "de": "deu", "bg": "bul", "ru": "rus", "fi": "fin", "myv": "rus"}
_INSTALL = "`apt install tesseract-ocr`, `brew install tesseract` or `winget install tesseract-ocr`"


def with_ocr(
    inputs: Iterable[Path], folder: Path, language: str | None, progress: Progress = unwatched
) -> list[Path]:
    """`inputs`, with `folder` in place of the page images, which are read into it as hOCR.

    Pages that `folder` already has are not read again. An image that cannot be read stays in
    the list, to be reported like any other bad page.
    """
    inputs = list(inputs)
    scans = {given: found for given in inputs if (found := _unread_scans(given))}
    if not scans:
        return inputs
    jobs, failures = _jobs(scans, folder)
    waiting = {target: frame for target, frame in jobs.items() if not target.exists()}
    if waiting:
        failures |= _read_all(waiting, language, progress)
    if not any(target.exists() for target in jobs):
        raise next(iter(failures.values()))
    return [*dict.fromkeys(folder if given in scans else given for given in inputs), *failures]


def recognise(png: bytes, models: str, *options: str) -> bytes:
    """Tesseract's hOCR for an image."""
    return _run("stdin", "stdout", "-l", models, *options, "-c", "tessedit_create_hocr=1", data=png)


def _unread_scans(given: Path) -> list[Path]:
    if not given.is_dir():
        return [given] if given.is_file() and (is_image(given) or _lacks_text(given)) else []
    texts = formats.find_files([given])
    if not all(map(_lacks_text, texts)):
        return []
    return [path for files in walk(given) for path in files if is_image(path)] or texts


def _lacks_text(path: Path) -> bool:
    if not is_pdf(path):
        return False
    from proofer.formats import pdf

    try:
        return not pdf.has_text(path)
    except ProoferError:
        return False  # reading it gives the cause


def _jobs(
    scans: dict[Path, list[Path]], folder: Path
) -> tuple[dict[Path, Frame], dict[Path, ProoferError]]:
    """The hOCR file that each page is read into, and the files that are no images."""
    from proofer.scans.pixels import count_frames

    root = os.path.commonpath([(g if g.is_dir() else g.parent).absolute() for g in scans])
    names = {
        path: PurePosixPath(path.absolute().relative_to(root).as_posix().replace("../", "_/"))
        for found in scans.values()
        for path in found
    }
    uses = Counter(name.with_suffix("") for name in names.values())
    jobs, failures = {}, {}
    for path, name in names.items():
        stem = name if uses[name.with_suffix("")] > 1 else name.with_suffix("")
        try:
            count = count_frames(path)
        except ProoferError as error:
            failures[path] = error
            continue
        for number in range(count):
            page = f"-{number + 1:04}" if count > 1 else ""
            jobs[folder / f"{stem}{page}.hocr"] = Frame(path, number)
    return jobs, failures


def _read_all(
    jobs: dict[Path, Frame], language: str | None, progress: Progress
) -> dict[Path, ProoferError]:
    if shutil.which("tesseract") is None:
        raise ProoferError(
            f"These are page images with no OCR, and Tesseract is not installed. Run {_INSTALL}."
        )
    task = f"Reading {counted(len(jobs), 'page')} with Tesseract"
    progress(task, 0)
    models = _models(language, list(jobs.values()))
    failures = {}
    pool = ThreadPoolExecutor(os.cpu_count())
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
    from proofer.formats.hocr import HOPELESS_CHOICE
    from proofer.formats.patches import escape

    hocr = recognise(_png(frame), models, "-c", "lstm_choice_mode=2").decode("utf-8", "replace")
    hocr = re.sub(rf"\s*{HOPELESS_CHOICE}", "", hocr)
    try:
        image = Path(os.path.relpath(frame.path, target.parent)).as_posix()
    except ValueError:  # on another drive
        image = frame.path.name
    name = escape(image, "'")
    hocr = re.sub(r'image "[^"]*"', lambda _: f'image "{name}"', hocr, count=1)
    write_atomically(target, hocr.replace("ppageno 0", f"ppageno {frame.number}", 1).encode())


def _png(frame: Frame) -> bytes:
    # Given a path, Tesseract would take any file that is no image for a list of paths and URLs.
    from proofer.scans.pixels import as_png, load

    return as_png(load(frame))


def _models(language: str | None, frames: list[Frame]) -> str:
    """The models for `language`, or for the language of a page from the middle of the book."""
    from proofer.engine.languages import detect_language, parse_codes

    installed = _run("--list-langs").decode("utf-8", "replace").split("\n", 1)[-1].split()
    if language is None:
        known = "+".join(dict.fromkeys(model for model in MODELS.values() if model in installed))
        for frame in (*frames[len(frames) // 2 :], *frames)[:5] if "+" in known else ():
            with suppress(ProoferError):
                if sample := formats.read(frame.path, recognise(_png(frame), known)).text:
                    language = detect_language(sample)
                    break
        found = (MODELS.get(code, code) for code in parse_codes(language or "en"))
        return "+".join(model for model in found if model in installed) or known or "eng"
    wanted = dict.fromkeys(MODELS.get(code, code) for code in parse_codes(language))
    if missing := next((model for model in wanted if model not in installed), None):
        raise ProoferError(
            f"Tesseract has no model {missing!r}. Run `apt install tesseract-ocr-{missing}` "
            "or `brew install tesseract-lang`."
        )
    return "+".join(wanted)


def _run(*arguments: str, data: bytes = b"") -> bytes:
    # One thread for each of several pages is faster than several threads for one.
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    command = [shutil.which("tesseract") or "tesseract", *arguments]
    done = subprocess.run(command, input=data, env=environment, capture_output=True)
    if done.returncode:
        cause = " ".join(done.stderr.decode("utf-8", "replace").split()[-30:])
        raise ProoferError(f"Tesseract failed: {cause} Check its installation and the image.")
    return done.stdout
