"""How fast the review screen opens and answers keys, in tmux.

    python -m benchmarks.screen            # a book of 100,000 words
    python -m benchmarks.screen --scans    # the very first run, and keys while scans are read
    python -m benchmarks.screen --million  # a million words and over 20,000 decisions

A time runs from handing tmux the command or the key until tmux passes on the repainted text.
"""

import argparse
import os
import re
import secrets
import select
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing
from functools import cached_property
from itertools import count, cycle
from pathlib import Path
from statistics import median, quantiles

import psutil

from benchmarks.corpus import FOLDER
from benchmarks.scans import SCANS
from benchmarks.timing import Row, show
from proofer import open_project

READY = r"\d decided [^\\]+\d to go"
KEYS = 200  # at least: they go on until the retrained engine is in use
MOVED = r"▸.*\\033\[1;1H"  # the cursor's row, and then the end of the frame
TYPED = r"\\033\[0m"  # nothing but the field is painted then
PAUSE = 0.1  # between keys: ten a second


class Terminal:
    """`proofer` in a private tmux, whose control mode reports output as it arrives."""

    def __init__(self, book: Path, reading: str = "--no-scans") -> None:
        self.learning = False
        self._seen = self._unread = b""
        server = ["tmux", "-u", "-f", os.devnull, "-S", str(book.parent / secrets.token_hex(4))]
        self._tmux = subprocess.Popen(
            [*server, "-C", "new-session"], stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0
        )
        self._tell("refresh-client -C 120x40")
        time.sleep(0.5)
        program = [sys.executable, "-m", "proofer", str(book), *reading.split()]
        command = shlex.join(["exec", "env", f"PROOFER_HOME={book.parent}", *program])
        self._tell(f"respawn-pane -k {shlex.quote(command)}")

    def _tell(self, command: str) -> None:
        self._seen, self._told = b"", time.perf_counter()
        self._tmux.stdin.write(f"{command}\n".encode())

    def press(self, key: str) -> None:
        self._tell(f"send-keys {key}")

    def _read(self, seconds: float) -> None:
        if select.select([self._tmux.stdout], [], [], max(0, seconds))[0]:
            if not (data := self._tmux.stdout.read(1 << 16)):
                sys.exit(f"proofer ended early: {self._seen[-2000:]!r}")
            *lines, self._unread = (self._unread + data).split(b"\n")
            self._seen += b"".join(x.split(b" ", 2)[2] for x in lines if x.startswith(b"%output"))
            if headings := re.findall(rb"(\d% .{1,12})?most useful first", self._seen):
                self.learning = bool(headings[-1])

    def until(self, pattern: str) -> float:
        """The seconds from the last command or key until the output has matched."""
        while not re.search(pattern.encode(), self._seen):
            if time.perf_counter() - self._told > 1200:
                sys.exit(f"{pattern} never appeared")
            self._read(1)
        return time.perf_counter() - self._told

    def pause(self, seconds: float) -> None:
        end = time.perf_counter() + seconds
        while time.perf_counter() < end:
            self._read(end - time.perf_counter())

    def until_idle(self) -> None:
        self.pause(1)
        while self.learning:
            self.pause(0.2)

    @cached_property
    def _app(self) -> psutil.Process:
        self._tell("display-message -p 'pid #{pane_pid}'")
        while not (reply := re.search(rb"pid (\d+)", self._unread)):
            self._unread += self._tmux.stdout.read(1 << 16)
        return psutil.Process(int(reply[1]))

    def megabytes(self) -> float:
        """Of the app and its worker, counting the pages that they share once."""
        return sum(each.memory_full_info().pss for each in [self._app, *self._app.children()]) / 1e6

    def timed(self, key: str, pattern: str) -> float:
        self.press(key)
        seconds = self.until(pattern)
        self.pause(PAUSE)
        return seconds

    def close(self) -> None:
        self._tell("kill-server")
        self._tmux.communicate()
        time.sleep(1)


def write_book(folder: Path, words: int) -> Path:
    """Newspaper pages, repeated if need be. No earlier run has left an analysis of this book."""
    folder.mkdir()
    (folder / "0.txt").write_text(f"Volume {secrets.randbelow(10**9)}\n")
    pages = cycle(sorted((FOLDER / "dev/en-bln600").glob("*.ocr.txt")))
    for number, page in enumerate(pages, 1):
        text = page.read_bytes()
        (folder / f"{number}.txt").write_bytes(text)
        if (words := words - len(text.split())) <= 0:
            break
    return folder


def decide_until_retraining(book: Path, least: int) -> int:
    """Keep right words all through the book, and stop one decision short of the next retraining."""
    with open_project([book], background=True, scans=False) as project:

        def words() -> Iterator[tuple[int, int, int, str]]:
            for position, document in enumerate(project.documents):
                for match in list(re.finditer(r"(?<= )the(?= )", document.text))[::2]:
                    yield position, *match.span(), match[0]

        for word in words():
            if project.decisions >= least and project.decisions_until_retraining == 1:
                return project.decisions
            project.edit(*word)
    sys.exit("The book is too short for so many decisions.")


def latency(measure: str, seconds: list[float]) -> Row:
    if len(seconds) < 20:
        return Row(measure, f"only {len(seconds)} keys fell in this state")
    high = quantiles(seconds, n=20, method="inclusive")[-1]
    figures = (
        f"{high * 1000:.0f} ms (median {median(seconds) * 1000:.0f}, "
        f"worst {max(seconds) * 1000:.0f}, {len(seconds)} keys)"
    )
    return Row(f"{measure}, 95th percentile", figures, target="30 ms")


def measure(folder: Path, words: int, least_decisions: int) -> Iterator[Row]:
    with closing(Terminal(write_book(folder / "warm-up", 3000))) as terminal:
        terminal.until(READY)

    book = write_book(folder / "book", words)
    with closing(Terminal(book)) as terminal:
        shown, ready = terminal.until("Volume"), terminal.until(READY)
    yield Row("text on screen", f"{shown:.2f} s", target="1 s")
    yield Row("first decision possible", f"{ready:.2f} s", target="2 s")

    decisions = decide_until_retraining(book, least_decisions)
    with closing(Terminal(book)) as terminal:
        terminal.until(READY)
        terminal.until_idle()

    with closing(Terminal(book)) as terminal:
        resumed = terminal.until(READY)
        yield Row(f"resuming with {decisions:,} decisions", f"{resumed:.2f} s", target="1 s")
        terminal.until_idle()
        yield from keys(terminal, decisions)


def keys(terminal: Terminal, decisions: int) -> Iterator[Row]:
    """The first decision sets off a retraining. The field is used first, as it loads more."""
    terminal.timed("e", "Edit")
    typed = [terminal.timed(key, TYPED) for key in ["t", "h", "BSpace", "BSpace"] * 10]
    terminal.timed("Escape", "accept")
    yield latency("typing in the field", typed)

    times: dict[bool, list[float]] = {True: [], False: []}
    peak = terminal.megabytes()
    for pressed in count(1):
        learning = terminal.learning
        times[learning].append(terminal.timed("Enter", f"{decisions + pressed:,} decided"))
        if pressed % 5 == 0:
            peak = max(peak, terminal.megabytes())
        if pressed >= KEYS and len(times[False]) > 10:
            break
    yield latency("Enter to repaint while retraining", times[True])
    yield latency("Enter to repaint, retraining or not", times[True] + times[False])
    yield latency("next flag to repaint", [terminal.timed("n", MOVED) for _ in range(KEYS // 4)])
    memory = f"{terminal.megabytes():.0f} MB ({peak:.0f} at most while retraining)"
    yield Row("memory of the app and its worker", memory, target="500 MB for a book")


def with_scans(folder: Path) -> Iterator[Row]:
    """Every cache is empty, as after installing, so nothing has been compiled or read before."""
    os.environ.update(PROOFER_CACHE=str(folder / "cache"), NUMBA_CACHE_DIR=str(folder / "numba"))
    with closing(Terminal(write_book(folder / "first", 3000))) as terminal:
        shown, ready = terminal.until("Volume"), terminal.until(READY)
    yield Row("The very first run: text on screen", f"{shown:.2f} s", target="1 s")
    yield Row("The very first run: first question", f"{ready:.1f} s", target="10 s")

    book, no_truth = folder / "book", shutil.ignore_patterns("*.gt.txt")
    for volume in "ace":
        shutil.copytree(SCANS / "en-oldbooks" / volume, book, ignore=no_truth, dirs_exist_ok=True)
        book.chmod(0o700)
    decisions = decide_until_retraining(book, 0)
    with closing(Terminal(book, reading="")) as terminal:
        terminal.until(r"scans with [^\\]+ [1-9]%")
        counts = range(decisions + 1, decisions + 1 + KEYS // 2)
        times = [terminal.timed("Enter", f"{count:,} decided") for count in counts]
        if not terminal.learning:
            sys.exit("The scans were read before the keys were done.")
    yield latency("Enter to repaint while scans are read and the engine retrains", times)


def rows(million: bool = False, scans: bool = False) -> Iterator[Row]:
    words, decisions = (1_000_000, 20_000) if million else (100_000, 0)
    with tempfile.TemporaryDirectory() as scratch:
        if scans:
            yield from with_scans(Path(scratch))
            return
        for row in measure(Path(scratch), words, decisions):
            yield row._replace(measure=f"Screen, {words:,} words: {row.measure}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--million", action="store_true")
    parser.add_argument("--scans", action="store_true")
    show(rows(**vars(parser.parse_args())))
