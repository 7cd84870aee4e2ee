"""Reading a book's scans again: choosing the reader, and sharing its pages among the cores."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import median

from proofer.document import Document
from proofer.engine.languages.description import describe_all
from proofer.errors import ProoferError, logged
from proofer.progress import Progress
from proofer.readers.cache import cached
from proofer.readers.results import Notify, Result, is_time_to_report
from proofer.readers.scan import choice
from proofer.readers.scan.assembly import assemble
from proofer.readers.scan.choice import Recogniser
from proofer.readers.scan.page import PageReading, ScannedPage, read_page
from proofer.scans import pixels, ppocr, tesseract
from proofer.scans.images import find_image, is_line_file, series_for
from proofer.wording import counted


def read_scans(
    documents: Sequence[Document],
    language: str,
    images: Path | None,
    jobs: int,
    progress: Progress,
    notify: Notify,
) -> Iterator[Result]:
    pages = [_scanned(document, images) for document in documents]
    every = [page for own in pages for page in own]
    if not every:
        return
    progress("Choosing a reader for the scans", 0)
    try:
        reader = _choose(every, language, notify)
    except ProoferError as error:
        notify(f"The scans were not read again: {error}")
        return
    notify(f"Reading the scans with {reader}.")

    def read(page: ScannedPage) -> PageReading | ProoferError:
        try:
            reading = cached([page.key(), reader], lambda: read_page(page, reader))
        except ProoferError as error:
            return error
        except Exception as error:  # the book can be corrected without this page's reading
            return ProoferError(f"{page.frame}: {logged(error)}.")
        return PageReading.from_json(reading)

    task, count = f"Reading {counted(len(every), 'scan')} with {reader}", 0
    failures = []
    progress(task, 0)
    pool = ThreadPoolExecutor(jobs)
    try:
        answers = pool.map(read, every)
        for position, own in enumerate(pages):
            done: dict[ScannedPage, PageReading] = {}
            for number, page in enumerate(own, 1):
                if isinstance(answer := next(answers), PageReading):
                    done[page] = answer
                else:
                    failures.append(answer)
                progress(task, (count := count + 1) / len(every))
                if done and is_time_to_report(number, len(own)):
                    yield assemble(position, done, reader, is_complete=number == len(own))
            if lacking := [page for page in done if page.is_loose and not done[page].is_found]:
                notify(
                    f"{documents[position].path.name} has none of the text of "
                    f"{counted(len(lacking), 'scan')}, such as {lacking[0].frame}."
                )
    finally:
        pool.shutdown(cancel_futures=True)
    if failures:
        notify(f"{counted(len(failures), 'scan')} left out: {failures[0]}")


def _scanned(document: Document, images: Path | None) -> list[ScannedPage]:
    is_whole = len(document.pages) == 1 and not document.lines
    if is_whole and (frames := series_for(document.path, len(document.text), images)):
        pages = [ScannedPage(document, 0, frame, is_loose=True) for frame in frames]
    else:
        found = ((n, find_image(document, n, images)) for n in range(len(document.pages)))
        pages = [ScannedPage(document, number, frame) for number, frame in found if frame]
    if document.format == "pdf":  # those with no text are for the first OCR to read
        pages = [page for page in pages if page.text.strip()]
    try:
        return [page for page in pages if pixels.is_scanned(page.frame)]
    except ProoferError:
        return []  # a damaged PDF, beside a text that does not need it


def _choose(pages: Sequence[ScannedPage], language: str, notify: Notify) -> Recogniser:
    installed = tesseract.installed_models()
    usual = median(page.span[1] - page.span[0] for page in pages)
    fuller = [page for page in pages if page.span[1] - page.span[0] >= usual / 2]
    # Line files have one line each, so more of them are needed.
    count = choice.SAMPLE_LINES if is_line_file(fuller[0].document) else choice.SAMPLE_PAGES
    sampled = choice.spread(fuller, count)
    is_latin = ppocr.knows_letters_of("".join(page.text[:20_000] for page in sampled))

    def work() -> object:
        sample = []
        for page in sampled:
            with suppress(ProoferError):  # it is reported when its turn comes
                image = page.load()
                boxes = list(page.boxed_lines(image).values()) or ppocr.find_lines(image)
                sample += choice.sample_of(image, boxes, choice.SAMPLE_LINES // len(sampled))
        return choice.choose(sample, language, installed, is_latin)

    keys = []
    for page in sampled:
        with suppress(ProoferError):
            keys.append(page.key())
    chosen, lacks_old_type = cached([keys, language, installed], work)
    if not (chosen or describe_all(language)):
        raise ProoferError("no reader is known for their script. Name the language with --lang.")
    if not chosen:
        model = tesseract.models_for(language)[0]
        raise ProoferError(f"this script needs Tesseract. Run {tesseract.how_to_install(model)}.")
    if lacks_old_type:
        notify(tesseract.OLD_TYPE_ADVICE)
    return Recogniser(*chosen)
