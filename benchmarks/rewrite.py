"""Rewriting beside ahocorasick-rs: `python -m benchmarks.rewrite`."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import rewrite_peer
from benchmarks.corpus import FOLDER
from benchmarks.timing import PROOFER, Row, fastest, run, show
from proofer.engine.automata.rewriting import Rewriter
from proofer.rules import write_rules

MEGABYTES, IN_MEMORY = 100, 20
CASES = [("en-bln600", 10), ("en-bln600", 10_000), ("bg-icdar19", 10_000)]


def rules_for(text: str, count: int) -> dict[str, str]:
    """Random words of the text, each to be put in capitals."""
    words = sorted({word for word in text.split() if len(word) > 2})
    return {word: word.upper() for word in random.Random(0).sample(words, count)}


def rows() -> Iterator[Row]:
    for name, count in CASES:
        pages = sorted((FOLDER / "dev" / name).glob("*.ocr.txt"))
        text = "\n".join(page.read_text("utf-8") for page in pages)
        rules, size = rules_for(text, count), len(text.encode())
        case = f"{count:,} rules on `{name}`"
        yield in_memory(case, rules, text * (IN_MEMORY * 10**6 // size))
        with TemporaryDirectory() as folder:
            yield whole_process(case, rules, text * (MEGABYTES * 10**6 // size), Path(folder))


def in_memory(case: str, rules: dict[str, str], text: str) -> Row:
    assert Rewriter(rules).rewrite(text) == rewrite_peer.rewrite(rules, text)
    megabytes = len(text.encode()) / 1e6
    ours = fastest(lambda: Rewriter(rules).rewrite(text))
    peer = fastest(lambda: rewrite_peer.rewrite(rules, text))
    return Row(
        f"Rewriting a string, {case}",
        f"{megabytes / ours:.0f} MB/s",
        f"ahocorasick-rs {megabytes / peer:.0f} MB/s",
        "faster",
    )


def whole_process(case: str, rules: dict[str, str], text: str, folder: Path) -> Row:
    table, book, out = folder / "rules.tsv", folder / "book.txt", folder / "out"
    write_rules(table, rules)
    megabytes = book.write_bytes(text.encode()) / 1e6
    ours = min(run([*PROOFER, "rewrite", table, book, "--out", out]) for _ in range(2))
    command = [sys.executable, rewrite_peer.__file__, table, book, folder / "peer.txt"]
    peer = min(run(command) for _ in range(2))
    assert (out / book.name).read_bytes() == (folder / "peer.txt").read_bytes()
    return Row(
        f"`rewrite` on {megabytes:.0f} MB, whole process, {case}",
        f"{megabytes / ours.seconds:.0f} MB/s",
        f"ahocorasick-rs {megabytes / peer.seconds:.0f} MB/s",
        "faster, and 25 MB/s",
    )


if __name__ == "__main__":
    show(rows())
