"""A language's common words: enough to tell sense from garble, without compiling a dictionary."""

from functools import cache


def is_common(word: str, language: str) -> bool:
    """In any of the languages of `bg+en`. No word is, in a language that has no list."""
    return any(word.casefold() in _common_words(code) for code in language.split("+"))


@cache
def _common_words(code: str) -> frozenset[str]:
    """The short list, since the long one holds the commonest OCR errors too."""
    import wordfreq

    is_listed = code in wordfreq.available_languages("small")
    return frozenset(wordfreq.iter_wordlist(code, "small") if is_listed else ())
