"""The books that the shipped rankers learn from: each set, in each situation that users bring.

The engine never knows the set's own confusions, except in the situations that are about knowing.
"""

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, compress, zip_longest
from pathlib import Path

import numpy as np

from benchmarks import print_models
from benchmarks.corpus import FOLDER, at_most
from benchmarks.noise import HABITS, Noise
from benchmarks.oddities import as_verse, citing, odd_text
from benchmarks.print_models import works_of
from benchmarks.scans import Page
from proofer import formats
from proofer.document import Document
from proofer.engine.automata.automaton import look_up
from proofer.engine.findings import Pair, Reading, with_second
from proofer.engine.knowledge import Knowledge
from proofer.engine.languages import load_language
from proofer.engine.languages.description import NO_DICTIONARY
from proofer.engine.learning.training import combined, counts_from, folds_of
from proofer.engine.model import Model
from proofer.engine.search.graph import CURATED
from proofer.readers import Readers, read_all
from proofer.readers.replies import reading_in

Situation = tuple[Knowledge, Sequence[Page]]

WORDS_A_SET = 60_000
RECORDED_MODELS = ("strong", "middling", "weak")


def pages_of(pairs: Sequence[Pair]) -> list[Page]:
    readings = with_second([pair.second for pair in pairs])
    return [
        Page(Document(Path(), pair.ocr), pair.truth, tuple(others))
        for pair, others in zip(pairs, readings, strict=True)
    ]


@cache
def recorded(name: str, model: str) -> dict[str, str]:
    """A recorded language model's reply to each text of a set."""
    return {
        formats.read(path).text: (FOLDER / "llm" / model / name / path.name).read_text("utf-8")
        for path in (FOLDER / "dev" / name).glob("*.ocr.txt")
    }


def with_recording(
    name: str, model: str, pairs: Sequence[Pair], knowledge: Knowledge
) -> list[Page]:
    """The pages, with what a recorded language model made of them."""
    replies = recorded(name, model)
    return [
        page._replace(
            readings=(
                Reading(model, "llm", reading_in(replies[text], text, True, knowledge.languages)),
            )
        )
        for page in pages_of(pairs)
        for text in [page.document.text]
    ]


def _noise(knowledge: Knowledge, seed: int) -> Noise:
    language = knowledge.languages[0]
    return Noise(knowledge.priors.rates([language.code]), language.look_alikes, seed)


@cache
def _latin() -> list[str]:
    return load_language("la").sample[300:20_000]


def _odd_pages(knowledge: Knowledge, prose: str, count: int, seed: int) -> list[str]:
    code, latin = knowledge.languages[0].code, _latin()
    dialect = random.Random(seed).sample(_dialect(code), min(2 * count, len(_dialect(code))))
    pages = [odd_text(code, prose, latin, 3 + number % 8, seed + number) for number in range(count)]
    verses = [
        as_verse(prose, 6 + 5 * (number % 4), seed + number) for number in range(1 + count // 2)
    ]
    return [*filter(None, chain.from_iterable(zip_longest(pages, dialect, verses)))]


@cache
def _dialect(code: str) -> list[str]:
    """The paragraphs of the running text that have most words which no dictionary has."""
    if not (print_models.FOLDER / f"{code}.txt.bz2").is_file():
        return []
    paragraphs = [
        line for work in works_of(code) for line in work.splitlines()[::3] if 80 < len(line) < 700
    ]
    words = [
        re.findall(r"(?<= )'?[a-zß-ÿа-я]{2,}'?(?=[ ,.])", paragraph) for paragraph in paragraphs
    ]
    distinct = sorted({word for each in words for word in each})
    odd = {*compress(distinct, look_up(load_language(code).words, distinct)[1] & CURATED == 0)}
    shares = [sum(map(odd.__contains__, each)) / (len(each) + 8) for each in words]
    return [paragraphs[number] for number in np.argsort(shares)[-1500:]]


def of_a_set(
    name: str, both: list[Pair], stranger: Knowledge, familiar: Knowledge
) -> Iterator[Situation]:
    """`both` has the pairs with any second engine. `familiar` knows some of their confusions."""
    seed = sum(map(ord, name))
    pairs = at_most([pair._replace(second=None) for pair in both], WORDS_A_SET)
    clean, noise = [Pair(pair.truth, pair.truth) for pair in pairs], _noise(stranger, seed)
    prose = " ".join(pair.truth for pair in pairs)
    odd = [Pair(text, text) for text in _odd_pages(stranger, prose, 3 + len(prose) // 10_000, seed)]

    yield stranger, pages_of([*pairs, *odd])
    yield familiar, pages_of(at_most(pairs[len(pairs) // 3 :] or pairs, WORDS_A_SET // 3))
    yield stranger, pages_of(at_most(clean, WORDS_A_SET // 2))
    # A book whose pages differ widely: most are as clean as the truth.
    uneven = [pair if n % 5 == 0 else Pair(pair.truth, pair.truth) for n, pair in enumerate(pairs)]
    yield stranger, pages_of(at_most(uneven[::-1], WORDS_A_SET // 3))
    for number, page in enumerate(pairs[:: 1 + len(pairs) // 6]):
        yield stranger, pages_of([Pair(page.truth, page.truth) if number % 3 == 2 else page])

    # Every set is noisy, but users also bring nearly clean books, and a few lines.
    for number, (share, words) in enumerate([(0.004, 7000), (0.02, 4000), (0.06, 2000)]):
        pages = at_most(clean[number:] or clean, words) or clean[:1]
        yield stranger, pages_of([Pair(noise.added_to(p.truth, share), p.truth) for p in pages])
    for number, page in enumerate(clean[1 :: 1 + len(clean) // 6]):
        passage = page.truth[: (150, 600, 1500)[number % 3]].rpartition(" ")[0] or page.truth
        yield stranger, pages_of([Pair(noise.added_to(passage, (0.02, 0.08)[number % 2]), passage)])
    yield from _with_readers(name, both, stranger, noise)
    yield from _with_models(both, stranger, odd)


def _with_readers(
    name: str, both: list[Pair], stranger: Knowledge, noise: Noise
) -> Iterator[Situation]:
    if any(pair.second for pair in both):
        sample = at_most(both, WORDS_A_SET // 2)
        yield stranger, pages_of(sample)
        yield stranger, pages_of([Pair(p.second, p.truth, p.ocr) for p in sample if p.second])
    sample = at_most(both, WORDS_A_SET // 12) or both[:1]
    share = noise.random.choice([0.01, 0.03, 0.08])
    yield stranger, pages_of([p._replace(second=noise.added_to(p.truth, share)) for p in sample])
    # A reader that is worse than the text.
    yield (
        stranger,
        pages_of([Pair(noise.added_to(p.truth, share / 10), p.truth, p.ocr) for p in sample]),
    )
    for model in RECORDED_MODELS:
        if (FOLDER / "llm" / model / name).is_dir():
            yield (
                stranger,
                with_recording(name, model, [p._replace(second=None) for p in both], stranger),
            )
    replies = (noise.reworded(noise.added_to(pair.truth, 0.01), pair.ocr, share) for pair in sample)
    yield (
        stranger,
        [
            Page(Document(Path(), pair.ocr), pair.truth, (Reading("model", "llm", reply),))
            for pair, reply in zip(sample, replies, strict=True)
        ],
    )


def _with_models(both: list[Pair], stranger: Knowledge, odd: list[Pair]) -> Iterator[Situation]:
    language, folds = stranger.model.language, folds_of(at_most(both, 3 * WORDS_A_SET), 4)
    counts = [counts_from(fold, language) for fold in folds]
    no_dictionary = Knowledge.load(NO_DICTIONARY, priors=stranger.priors)
    for number, fold in enumerate(folds if len(folds) > 1 else ()):
        trained = replace(stranger, model=combined(counts[:number] + counts[number + 1 :]))
        single = [pair._replace(second=None) for pair in fold]
        yield trained, pages_of([*at_most(single, WORDS_A_SET // 4), odd[number % len(odd)]])
        if number == 0:
            yield trained, pages_of(at_most([Pair(p.truth, p.truth) for p in fold], 4000))
            yield replace(no_dictionary, model=trained.model), pages_of(at_most(single, 3000))
        elif number == 1:
            # Running text that the user added teaches words and their order, but no confusions.
            reader = replace(stranger, model=Model(language, corpus=trained.model.corpus))
            yield reader, pages_of(at_most(single, WORDS_A_SET // 6))
            yield no_dictionary, pages_of(at_most(single, 3000))
        elif any(pair.second for pair in fold):
            yield trained, pages_of(at_most(fold, WORDS_A_SET // 6))


def of_running_text(knowledge: Knowledge, books: int = 64) -> Iterator[Situation]:
    """Fiction and drama that the model of print has not seen, with their dialect and verse."""
    code = knowledge.languages[0].code
    chance, noise, works = random.Random(0), _noise(knowledge, 0), works_of(code, kept_out=True)
    for number in range(books):
        work, size = (
            chance.choice(works),
            (500, 500, 1500, 1500, 3000, 8000, 25_000, 60_000)[number % 8],
        )
        prose = _passage(work, size, chance)
        right = _odd_pages(knowledge, work[:20_000], 1 + size // 10_000, 99 * number)
        text = noise.typeset(prose) + "\n" + "\n".join(right[::2] if number % 3 == 1 else [])
        read = noise.added_to(text, chance.choice([0, 0.003, 0.01, 0.03, 0.08, 0.15]))
        read = noise.with_wrong_marks(
            read, chance.choice([0, 0, 0.05, 0.4 if size < 5000 else 0.1])
        )
        fitting = [habit for habit in HABITS if re.search(habit[0], text)]
        for habit in chance.sample(fitting, min(len(fitting), chance.randint(1, 3))):
            read = noise.with_habit(read, habit, chance.choice([0.3, 0.6, 1]))
        pairs = [
            Pair(noise.with_accidents(read), text),
            *(Pair(page, page) for page in right[1 : 99 * (size > 1000) : 2]),
        ]
        yield knowledge, pages_of(pairs)
        if number % 3 == 0:
            yield knowledge, pages_of([Pair(page, page) for page in right[: 1 + number % 4]])


def of_habits(knowledge: Knowledge, times: int = 7) -> Iterator[Situation]:
    """Pages that are clean but for one habit of the engine, or for a few marks that it doubts."""
    chance, noise = random.Random(1), _noise(knowledge, 1)
    works = works_of(knowledge.languages[0].code, kept_out=True)
    for number in range(times * len(HABITS)):
        habit, work = HABITS[number % len(HABITS)], chance.choice(works)
        odd = _odd_pages(knowledge, work[:20_000], 2, 7 * number)
        text = noise.typeset(_passage(work, chance.choice([600, 1200, 2500]), chance))
        text = noise.with_quotes(text) if number % 3 == 0 else text
        if habit[0] == "§":
            text += "\n\n" + citing(_passage(work, 150, chance), number)
        elif number % 2:
            text += "\n\n" + chance.choice(odd)
        read = noise.with_habit(text, habit, chance.choice([0.5, 1, 1]))
        if read != text:
            yield knowledge, pages_of([Pair(noise.added_to(read, chance.choice([0, 0.01])), text)])
        else:
            read = noise.with_wrong_marks(noise.added_to(text, 0.01), 0.3)
            yield knowledge, [Page(Document(Path(), read, words=noise.doubts(read, text)), text)]


def of_made_up_readings(knowledge: Knowledge, pages: int = 36) -> Iterator[Situation]:
    """A reader that sees through blots, and is now and then quite sure of a wrong word."""
    chance, noise, language = random.Random(2), _noise(knowledge, 2), knowledge.languages[0]
    works = works_of(language.code, kept_out=True)
    for _ in range(pages):
        text = noise.typeset(_passage(chance.choice(works), chance.choice([900, 2500]), chance))
        read = noise.with_garbles(noise.added_to(text, chance.choice([0.01, 0.04])), 0.025)
        other = noise.with_other_words(
            text, language.sample[:15_000], chance.choice([0.003, 0.015])
        )
        sure = bytes([chance.randint(235, 254)]) * len(other)
        reading = chance.choice([Reading("", "scan", other, sure), Reading("", "ocr", other)])
        yield knowledge, [Page(Document(Path(), read), text, (reading,))]


def _passage(work: str, size: int, chance: random.Random) -> str:
    start = chance.randrange(max(1, len(work) - size))
    return work[start : start + size].partition(" ")[2].rpartition(" ")[0]


def of_a_scanned_book(knowledge: Knowledge, pages: list[Page]) -> Iterator[Situation]:
    def bare(text: str) -> Document:
        return Document(Path(), text)

    odd = [Page(bare(text), text) for text in _odd_pages(knowledge, pages[0].truth, 2, len(pages))]
    yield knowledge, pages
    yield knowledge, [*(page._replace(readings=()) for page in pages), *odd]
    for half in pages[::2], pages[1::2]:
        yield knowledge, half
    yield knowledge, [page._replace(document=bare(page.document.text)) for page in pages]
    for page in pages[:: 1 + len(pages) // 4]:
        yield knowledge, [page]
    # The other way round; and a text that is right, as a vision-language model's may be.
    yield (
        knowledge,
        [
            Page(
                bare(page.readings[0].text),
                page.truth,
                (Reading("first", "scan", page.document.text),),
            )
            for page in pages
            if page.readings
        ],
    )
    yield knowledge, [page._replace(document=bare(page.truth)) for page in pages[::3]]


def of_rendered_pages(knowledge: Knowledge, folder: Path) -> Iterator[Situation]:
    """Tesseract's own output, for the weight of its alternatives, with and without confidence."""
    documents = [formats.read(path) for path in sorted(folder.glob("*.hocr"))]
    pairs = formats.read_pairs([document.path for document in documents])
    results = read_all(documents, knowledge.model.language, Readers(), jobs=1)
    yield (
        knowledge,
        [Page(d, p.truth, r.readings) for d, p, r in zip(documents, pairs, results, strict=True)],
    )
    for lacking in {}, {"confidence": None}:
        yield (
            knowledge,
            [
                Page(
                    replace(each, words=tuple(word._replace(**lacking) for word in each.words)),
                    pair.truth,
                )
                for each, pair in zip(documents, pairs, strict=True)
            ],
        )
