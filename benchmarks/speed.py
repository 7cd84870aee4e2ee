"""Every speed figure beside its peer and its target: `python -m benchmarks.speed [SECTION...]`."""

import argparse
import os
from collections.abc import Iterator
from itertools import chain
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks import correct, rewrite, screen, search
from benchmarks.timing import PROOFER, Row, run, show


def start() -> Iterator[Row]:
    seconds = median(run([*PROOFER, "--help"]).seconds for _ in range(11))
    yield Row("`proofer --help`", f"{seconds:.2f} s", target="0.15 s")


SECTIONS = {
    "help": start,
    "search": search.rows,
    "rewrite": rewrite.rows,
    "correct": correct.english,
    "languages": correct.other_languages,
    "scaling": correct.scaling,
    "suggest": correct.suggesting,
    "first-use": correct.first_use,
    "screen": screen.rows,
    "million": lambda: screen.rows(million=True),
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    names = parser.parse_args().sections or list(SECTIONS)
    if unknown := set(names) - set(SECTIONS):
        parser.error(f"no section {unknown.pop()}; there are {', '.join(SECTIONS)}")
    with TemporaryDirectory() as home:
        os.environ["PROOFER_HOME"] = home
        show(chain.from_iterable(SECTIONS[name]() for name in names))
