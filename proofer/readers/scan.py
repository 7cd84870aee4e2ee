"""Reading a book's scans again: choosing the readers, and sharing its pages among the cores."""

import re
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

from proofer.document import Document, Line
from proofer.engine.findings import Reading
from proofer.errors import ProoferError
from proofer.formats.layout import unite
from proofer.progress import Progress
from proofer.readers import choice
from proofer.readers.cache import cached
from proofer.readers.choice import Recogniser
from proofer.readers.page import PageReading, ScannedPage, read_page
from proofer.readers.results import DroppedLine, Notify, Result, is_time_to_report
from proofer.scans import pixels, ppocr, tesseract
from proofer.scans.images import find_image
from proofer.wording import counted


def read_scans(
    documents: Sequence[Document],
    language: str,
    images: Path | None,
    jobs: int,
    progress: Progress,
    notify: Notify,
) -> Iterator[Result]:
    pages = [list(_scanned(document, images)) for document in documents]
    every = [page for own in pages for page in own]
    if not every:
        return
    progress("Choosing a reader for the scans", 0)
    try:
        readers = _choose(every, language, notify)
    except ProoferError as error:
        notify(f"The scans were not read again: {error}")
        return
    second = f", and doubtful lines with {readers[1]}" if readers[1:] else ""
    notify(f"Reading the scans with {readers[0]}{second}.")

    def read(page: ScannedPage) -> PageReading | ProoferError:
        try:
            reading = cached([page.key(), readers], lambda: read_page(page, readers))
        except ProoferError as error:
            return error
        return PageReading.from_json(reading)

    task, count = f"Reading {counted(len(every), 'scan')} with {readers[0]}", 0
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
                    yield _result(position, documents[position], done, readers)
    finally:
        pool.shutdown(cancel_futures=True)
    if failures:
        notify(f"{counted(len(failures), 'scan')} left out: {failures[0]}")


def _scanned(document: Document, images: Path | None) -> Iterator[ScannedPage]:
    for number in range(len(document.pages)):
        if (
            document.format == "pdf"
            and not document.text[slice(*document.pages[number][:2])].strip()
        ):
            continue  # it is for the first OCR to read
        frame = find_image(document, number, images)
        with suppress(ProoferError):  # a damaged PDF, beside a text that does not need it
            if frame and pixels.is_scanned(frame):
                yield ScannedPage(document, number, frame)


def _choose(pages: Sequence[ScannedPage], language: str, notify: Notify) -> list[Recogniser]:
    installed = tesseract.installed_models()
    fuller = sorted(pages, key=lambda page: page.span[0] - page.span[1])[: max(3, len(pages) // 2)]
    # Line files have one line each, so more of them are needed.
    count = choice.SAMPLE_PAGES if "\n" in fuller[0].text.strip() else choice.SAMPLE_LINES
    sampled = choice.spread(fuller, count)
    is_latin = ppocr.knows_letters_of("".join(page.text for page in sampled))

    def work() -> object:
        sample = []
        for page in sampled:
            with suppress(ProoferError):  # it is reported when its turn comes
                image = page.load()
                boxes = list(page.boxed_lines(image).values()) or ppocr.find_lines(image)
                sample += choice.sample_of(image, boxes, choice.SAMPLE_LINES // len(sampled))
        return choice.choose(sample, language, installed, is_latin)

    chosen, share = cached([[page.key() for page in sampled], language, installed], work)
    if not chosen:
        model = tesseract.models_for(language)[0]
        raise ProoferError(f"this script needs Tesseract. Run {tesseract.how_to_install(model)}.")
    is_poor = 0 < share < choice.POORLY_READ
    if is_poor and is_latin and not choice.old_type_models(installed):
        notify(tesseract.OLD_TYPE_ADVICE)
    return [Recogniser(*each) for each in chosen]


def _result(
    position: int,
    document: Document,
    pages: Mapping[ScannedPage, PageReading],
    readers: Sequence[Recogniser],
) -> Result:
    printed = [(page.number, line) for page, reading in pages.items() for line in reading.lines]
    readings = []
    for n, reader in enumerate(readers):
        if read := [line.transcripts[n] for _, line in printed if line.transcripts[n].text]:
            text = "".join(f"{line.text}\n" for line in read)
            confidence = b"".join(line.confidence + b"\xff" for line in read)
            readings.append(Reading(str(reader), "scan", text, confidence))
    dropped = tuple(
        DroppedLine(line.start, number, line.box, line.transcripts[0].text)
        for number, line in printed
        if line.start == line.end
    )
    located = {page: reading for page, reading in pages.items() if reading.is_located}
    return Result(position, tuple(readings), _lines(document, located), dropped)


def _lines(document: Document, located: Mapping[ScannedPage, PageReading]) -> tuple[Line, ...]:
    """The document's lines with their new boxes. Plain text is divided as the print is."""
    found = [Line(*line[:3]) for page in located.values() for line in page.lines]
    found = [line for line in found if line.start < line.end]
    if not found:
        return ()
    if document.lines:
        renewed = {
            own: own._replace(box=unite(box for *span, box, _ in page_lines if _meet(span, own)))
            for page, (page_lines, _) in located.items()
            for own in page.lines
        }
        return tuple(renewed.get(own, own) for own in document.lines)
    lines: list[Line] = []
    done = 0
    for line in [*found, Line(len(document.text), len(document.text))]:
        lines += _within_lines(document.text, Line(done, line.start))
        lines += _within_lines(document.text, line)
        done = line.end
    return tuple(lines)


def _meet(span: Sequence[int], line: Line) -> bool:
    return max(span[0], line.start) < min(span[1], line.end)


def _within_lines(text: str, line: Line) -> Iterator[Line]:
    """A `Line` holds no line break, but the text may be wrapped unlike the print."""
    for part in re.compile(r"\S([^\n\f]*\S)?").finditer(text, line.start, line.end):
        yield Line(*part.span(), line.box)
