"""What `proofer correct` costs as a whole process. `benchmarks.speed` prints these rows."""

import os
import re
import subprocess
from collections.abc import Iterator
from filecmp import cmpfiles
from itertools import compress, cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.corpus import FOLDER, SETS, language_of
from benchmarks.noise import Noise
from benchmarks.print_models import works_of
from benchmarks.timing import PROOFER, Row, Usage, run
from proofer.engine.engine import Engine
from proofer.engine.priors import Priors
from proofer.workbench.measures import words

BOOK, LARGE = 100_000, 250_000
OTHER_LANGUAGES, MADE_UP = ("de", "fr", "fi", "bg", "ru"), ("fr", "ru")


class Text(NamedTuple):
    folder: Path
    words: int


def text_of(language: str, size: int, scratch: str, repeat: bool = False) -> Text:
    """The corpus's pages in a language, up to about `size` words, as a set of its own."""
    folder, count = Path(scratch, f"{language}-{size}"), 0
    folder.mkdir()
    sets = sorted(name for name in SETS if language_of(name) == language and "dta19" not in name)
    pages = [page for name in sets for page in sorted((FOLDER / "dev" / name).glob("*.ocr.txt"))]
    for number, page in enumerate(cycle(pages) if repeat else pages):
        truth = page.with_name(page.name.replace(".ocr.", ".gt.")).read_text("utf-8")
        ocr = page.read_text("utf-8")
        if (length := len(words(truth))) > (room := size - count):
            lines = [text.splitlines(keepends=True) for text in (ocr, truth)]
            ocr, truth = ("".join(text[: len(text) * room // length]) for text in lines)
        (folder / f"{number}.ocr.txt").write_text(ocr, "utf-8")
        (folder / f"{number}.gt.txt").write_text(truth, "utf-8")
        count += len(words(truth))
        if length >= room:
            break
    return Text(folder, count)


def made_up_text(language: str, size: int, scratch: str) -> Text:
    """Where the corpus has too little: works that the model of print lacks, with made-up errors."""
    folder, count = Path(scratch, f"{language}-{size}"), 0
    folder.mkdir()
    noise = Noise(Priors.load([language]).rates([language]), [], seed=0)
    for number, work in enumerate(works_of(language, kept_out=True)):
        truth = noise.typeset(" ".join(work.split(" ")[: max(size - count, 0)]))
        (folder / f"{number}.ocr.txt").write_text(noise.added_to(truth, 0.07), "utf-8")
        (folder / f"{number}.gt.txt").write_text(truth, "utf-8")
        if (count := count + len(words(truth))) > 0.95 * size:
            break
    return Text(folder, count)


def correct(text: Text, cores: int = 1, **environment: str) -> Usage:
    out = f"{text.folder}-on-{cores}"
    pinned = ["taskset", "--cpu-list", ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))]
    return run([*pinned, *PROOFER, "correct", text.folder, "--out", out], environment)


def beside_jamspell(text: Text, usage: Usage) -> Row:
    """The corpus's `peers.py` times JamSpell's correcting alone, without its start or loading."""
    rate, language = text.words / usage.seconds, language_of(text.folder.name)
    ours, peer = (
        f"{rate:,.0f} words/s, {usage.megabytes:.0f} MB",
        "set JAMSPELL_PYTHON to measure JamSpell",
    )
    if python := os.environ.get("JAMSPELL_PYTHON"):
        command = [python, FOLDER / "peers.py", "jamspell", f"{text.folder}-peer", text.folder]
        done = subprocess.run(command, capture_output=True, text=True, check=True)
        theirs = int(re.findall(r"(\d+) words/s", done.stdout)[-1])
        ours, peer = f"{ours}, {rate / theirs:.2f} times", f"JamSpell {theirs:,} words/s"
    return Row(f"`correct`, {text.words:,} words of `{language}`, one core", ours, peer, "2 times")


def english() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        correct(text_of("en", 3000, scratch))  # warms the caches
        text = text_of("en", LARGE, scratch)
        one, two = (min(correct(text, cores) for _ in range(2)) for cores in (1, 2))
        yield beside_jamspell(text, one)
        names = [page.name for page in text.folder.glob("*.ocr.txt")]
        same, _, _ = cmpfiles(f"{text.folder}-on-1", f"{text.folder}-on-2", names, shallow=False)
        output = "same output" if len(same) == len(names) else "DIFFERENT OUTPUT"
        gain = f"{one.seconds / two.seconds:.2f} times one core, {output}"
        yield Row("The same on two cores", gain, target="1.7 times")


def other_languages() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        for language in OTHER_LANGUAGES:
            correct(text_of(language, 3000, scratch))
            text = (made_up_text if language in MADE_UP else text_of)(language, LARGE, scratch)
            yield beside_jamspell(text, correct(text))


def scaling() -> Iterator[Row]:
    with TemporaryDirectory() as scratch:
        sizes = (3000, 500, BOOK, 10 * BOOK)
        _, page, book, tenfold = (correct(text_of("en", n, scratch, repeat=True)) for n in sizes)
    yield Row("`correct`, a page of 500 words", f"{page.seconds:.1f} s, {page.megabytes:.0f} MB")
    cost = f"{book.seconds:.1f} s, {book.megabytes:.0f} MB"
    yield Row(f"`correct`, a book of {BOOK:,} words, one core", cost, target="600 MB")
    time, memory = tenfold.seconds / book.seconds, tenfold.megabytes / book.megabytes
    growth = f"{time:.1f} times the time, {memory:.1f} times the memory"
    yield Row("The same at ten times the size", growth, target="10 times at most")


def suggesting() -> Iterator[Row]:
    page = (FOLDER / "dev" / "en-bln600").glob("*.ocr.txt")
    every = sorted({word for path in sorted(page)[:40] for word in words(path.read_text("utf-8"))})
    unknown = list(compress(every, ~Engine("en").knows(every)))[:1000]
    one, many = (
        run([*PROOFER, "suggest", "--lang", "en", "--", *some]).seconds
        for some in (unknown[:1], unknown)
    )
    yield Row(f"`suggest`, {len(unknown):,} words", f"{many / one:.1f} times one", target="4 times")


def first_use() -> Iterator[Row]:
    """Numba's kernels are compiled once for all languages, and kept apart from the dictionaries."""
    with TemporaryDirectory() as scratch:
        kernels = f"{scratch}/kernels"
        text = text_of("fi", 501, scratch)  # whose dictionary is the largest
        usage = correct(text, NUMBA_CACHE_DIR=kernels, PROOFER_CACHE=f"{scratch}/cache")
        measure = "First run after installing: `fi`, and compiling the kernels"
        yield Row(measure, f"{usage.seconds:.1f} s", target="10 s")
        for language in ("en", *OTHER_LANGUAGES, "myv"):
            text, cache = text_of(language, 500, scratch), f"{scratch}/cache-{language}"
            usage = correct(text, NUMBA_CACHE_DIR=kernels, PROOFER_CACHE=cache)
            cost = f"{usage.seconds:.1f} s, {usage.megabytes:.0f} MB"
            yield Row(f"First use of `{language}`, empty dictionary cache", cost, target="10 s")
