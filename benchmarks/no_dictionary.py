"""Correction with no dictionary, after Kolak and Resnik: python -m benchmarks.no_dictionary

The engine learns a language from about 7,000 words of OCR with their truth, and corrects other
pages of the same set. The last column gives it the language's dictionary as well.
"""

from benchmarks import corpus
from proofer.engine.engine import Engine
from proofer.engine.findings import Pair
from proofer.engine.languages.description import NO_DICTIONARY
from proofer.engine.learning.training import folds_of, train
from proofer.workbench.measures import Measures, measure, total

SETS = ("en-mibio", "de-cis", "bg-icdar19", "fi-natlib", "myv-rendered")
TRAINING_WORDS, TEST_WORDS = 7_000, 6_000


def sample(name: str, quarters: tuple[int, ...], words: int) -> list[Pair]:
    [pages] = folds_of(corpus.pairs_of(name, quarters), 1)
    return corpus.at_most(pages, words)


def words_in(pairs: list[Pair]) -> int:
    return sum(len(pair.truth.split()) for pair in pairs)


def measured(training: list[Pair], test: list[Pair], language: str) -> Measures:
    outputs = corpus.corrected(Engine(language, train(training, language)), test)
    return total(measure(p.truth, p.ocr, output) for p, output in zip(test, outputs, strict=True))


def main() -> None:
    print("| Set | Words learned from | Word errors | Cut | Harm | Cut with the dictionary |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in SETS:
        training = sample(name, corpus.DEVELOPMENT, TRAINING_WORDS)
        while words_in(training) > TRAINING_WORDS * 1.05:
            training.pop()
        test = sample(name, corpus.TEST, TEST_WORDS)
        alone = measured(training, test, NO_DICTIONARY)
        helped = measured(training, test, corpus.language_of(name))
        print(
            f"| {name} | {words_in(training):,} "
            f"| {alone.wer_before:.1f}% | {alone.wer_cut:.0f}% | {alone.harm:.1f}% "
            f"| {helped.wer_cut:.0f}% |"
        )


if __name__ == "__main__":
    main()
