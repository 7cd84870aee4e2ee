"""What the dictionaries cost, what they cover, and what more of them gain.

    python -m benchmarks.dictionaries [compiling] [coverage] [passages] [domain] [analysers] [erzya]

`analysers` needs Debian's hunspell-de-de.
"""

import os
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import corpus
from proofer.engine.engine import Engine
from proofer.engine.findings import Pair
from proofer.engine.languages import Language, Source, detect_language, known_codes, load_language
from proofer.engine.languages.entries import words_in
from proofer.engine.languages.passages import foreign_passages
from proofer.vocabulary.coverage import measure_coverage
from proofer.vocabulary.importing import import_dictionary

GERMAN_HUNSPELL = Path("/usr/share/hunspell/de_DE.dic")
TEST_WORDS = 8000

LOADING = """
import sys, time
from proofer.engine.languages import load_language
start = time.process_time()
language = load_language(sys.argv[1])
print(time.process_time() - start, sum(array.nbytes for array in language.arrays.values()))
"""


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def print_header(*cells: str) -> None:
    print()
    print_row(*cells)
    print("|---|" + "--:|" * (len(cells) - 1))


def engine_with(language: Language) -> Engine:
    engine = Engine(language.code)
    engine.languages = [language]
    engine.knowledge = replace(engine.knowledge, languages=[language])
    return engine


def without_analysers(language: Language) -> Language:
    words_only = replace(language.origins, grammar="")
    return replace(language, origins=words_only, sources=())


def outcome(language: Language, pairs: Sequence[Pair]) -> str:
    counts = corpus.score(pairs, corpus.corrected(engine_with(language), pairs))
    return f"{corpus.cut(counts):.1f} / {corpus.harm(counts):.1f}"


def held_out(name: str) -> list[Pair]:
    return corpus.at_most(corpus.pairs_of(name, corpus.TEST), TEST_WORDS)


def known(language: Language, texts: Sequence[str]) -> str:
    return f"{100 * measure_coverage([language], texts).shares[-1].words:.1f}"


def compiling() -> None:
    print_header("Language", "Compiling, CPU s", "Loading, CPU ms", "Cache, MB")
    with TemporaryDirectory() as folder:
        environment = os.environ | {"PROOFER_CACHE": folder, "PROOFER_HOME": folder}
        for code in known_codes():
            command = [sys.executable, "-c", LOADING, code]
            cold, warm = (subprocess.check_output(command, env=environment).split() for _ in "12")
            seconds, size = float(warm[0]), int(warm[1])
            print_row(code, f"{float(cold[0]):.1f}", f"{1000 * seconds:.0f}", f"{size / 1e6:.1f}")


def coverage() -> None:
    print_header("Set", "Detected", "CPU ms", "Right words known, %", "Misreadings accepted, %")
    detect_language("so that the profiles are made")
    for name in corpus.SETS:
        pairs = corpus.pairs_of(name)
        text = "\n".join(pair.ocr for pair in pairs)
        start = time.process_time()
        detected = detect_language(text)
        spent = time.process_time() - start
        language = without_analysers(load_language(corpus.language_of(name)))
        tested = held_out(name)
        shares = known(language, [p.truth for p in tested]), known(language, misreadings(tested))
        print_row(name, detected, f"{1000 * spent:.0f}", *shares)


def passages() -> None:
    print_header("Set", "Passages", "Misreadings in them, %", "Words/s")
    for name in corpus.SETS:
        pairs = corpus.pairs_of(name)
        texts = [pair.ocr for pair in pairs]
        languages = list(map(load_language, detect_language("\n".join(texts)).split("+")))
        start = time.process_time()
        found = foreign_passages(texts, languages)
        rate = sum(len(text.split()) for text in texts) / (time.process_time() - start)
        inside = [Pair(texts[n][start:end], pairs[n].truth) for n, start, end, _ in found]
        share = len(misreadings(inside)) / len(misreadings(pairs))
        print_row(name, len(found), f"{100 * share:.2f}", f"{rate:,.0f}")


def misreadings(pairs: Sequence[Pair]) -> list[str]:
    """The words that a page's OCR has more often than its truth."""
    surplus = (
        Counter(words_in(pair.ocr.lower())) - Counter(words_in(pair.truth.lower()))
        for pair in pairs
    )
    return [word for counts in surplus for word in counts.elements()]


def domain() -> None:
    """The domain is the truth of the rest of the set, as a counted list and as running text."""
    print_header("Set", "Domain words", "Known, %", "Shipped", "With the list", "With the text")
    for name in ("en-mibio", "en-bln600", "de-cis", "bg-icdar19", "fi-natlib", "myv-rendered"):
        pairs = held_out(name)
        text = "\n\n".join(pair.truth for pair in corpus.pairs_of(name, corpus.DEVELOPMENT))
        counts = Counter(words_in(text))
        lines = "".join(f"{word}\t{count}\n" for word, count in counts.items())
        shipped = load_language(corpus.language_of(name))
        listed = shipped.extended([Source("words", "domain", lines.encode())])
        running = shipped.extended([Source("text", "domain", text.encode())])
        truths = [pair.truth for pair in pairs]
        print_row(
            name,
            f"{counts.total():,}",
            f"{known(shipped, truths)} → {known(listed, truths)}",
            *(outcome(language, pairs) for language in (shipped, listed, running)),
        )


def analysers() -> None:
    print_header("Set", "Analyser", "List alone", "With the analyser")
    for name in ("myv-rendered", "de-cis"):
        language = load_language(corpus.language_of(name))
        label = "grammar"
        if language.code == "de" and GERMAN_HUNSPELL.exists():
            hunspell = import_dictionary(GERMAN_HUNSPELL).source
            language, label = replace(language, sources=(hunspell,)), "hunspell"
        if language.accepts([]) is None:
            print_row(name, "not installed", "", "")
            continue
        pairs = held_out(name)
        print_row(
            name, label, outcome(without_analysers(language), pairs), outcome(language, pairs)
        )


def erzya() -> None:
    """The built-in reading of the grammar against uniparser's own, on right and misread words."""
    from uniparser_erzya import ErzyaAnalyzer

    texts = (pair.ocr + "\n" + pair.truth for pair in corpus.pairs_of("myv-rendered"))
    words = sorted({word for text in texts for word in words_in(text.lower())})
    language, peer = load_language("myv"), ErzyaAnalyzer()
    language.accepts(words[:1])
    peer.analyze_words(words[:1])
    start = time.process_time()
    ours = language.accepts(words)
    middle = time.process_time()
    theirs = [bool(analyses[0].lemma) for analyses in peer.analyze_words(words)]
    rates = (len(words) / spent for spent in (middle - start, time.process_time() - middle))
    print_header("Words", "Same verdict", "proofer, words/s", "uniparser, words/s")
    print_row(len(words), np.sum(ours == np.array(theirs)), *(f"{rate:,.0f}" for rate in rates))


if __name__ == "__main__":
    parts = {
        part.__name__: part for part in (compiling, coverage, passages, domain, analysers, erzya)
    }
    for wanted in sys.argv[1:] or parts:
        parts[wanted]()
