"""A word list for Tesseract's `--user-words` and `wordlist2dawg`."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice

from proofer.engine.automata.automaton import completions, look_up
from proofer.engine.languages import CAPITAL, LOWER, Language
from proofer.engine.languages.build.additions import written_words
from proofer.engine.languages.build.recipes import automaton_in

_BATCH = 1000


def tesseract_words(languages: Sequence[Language], limit: int) -> list[str]:
    """All the user's words as they wrote them, then the `limit` commonest of each language."""
    added = (written_words(source) for language in languages for source in language.sources)
    shipped = (islice(_vouched_for(language), limit) for language in languages)
    return list(dict.fromkeys(chain(*added, *shipped)))


def _vouched_for(language: Language) -> Iterator[str]:
    """Tesseract would learn the frequency list's OCR errors, so only curated words qualify."""
    automaton = automaton_in(language.shipped)
    ranked = (word for _, word in completions(automaton, ""))
    while words := list(islice(ranked, _BATCH)):
        for word, tags in zip(words, look_up(automaton, words)[1].tolist(), strict=True):
            if tags & LOWER:
                yield word
            if tags & CAPITAL:
                yield word.capitalize()
