"""The stretches of a text file that are not prose: tags, formulas, time codes and the like.

Each notation is a module with `find(text, suffix)` and `SHOWN`, and a file may mix them. OCR has
stray `<`, `{`, `\\`, `*` and `$`, so such a sign counts only within a whole, well-formed construct,
or once the suffix or such a construct has shown which notation the file is in.
"""

import re
from importlib import import_module
from types import ModuleType

from proofer.formats.markup.spans import Span, merged, whole_word

# Where two take the same sign, the first says what it means.
_NOTATIONS = (
    "subtitles",
    "html",
    "latex",
    "wikitext",
    "documentation",
    "proofreaders",
    "markdown",
    "addresses",
)
# Markup with any of this in it stands between two words, and not inside one.
_PARTS_WORDS = re.compile(
    r"[\n|~]|--|\\(?:[\\nh]|footnote)|^&$|&(?:nbsp|[mn]dash|hellip|amp|[a-z]+sp|#160|#821[12]);"
    r"|</?(?:br|p|div|t[dhr]|li|h\d|ref)\b",
    re.IGNORECASE,
)


def notations() -> list[ModuleType]:
    return [import_module(f"{__name__}.{name}") for name in _NOTATIONS]


def find_markup(text: str, suffix: str = "") -> tuple[Span, ...]:
    """The spans, in order and apart. A word with markup inside it is taken whole, since its
    parts are no words: `<b>T</b>he`."""
    spans = merged(span for notation in notations() for span in notation.find(text, suffix))
    return tuple(merged(whole_word(text, *s) if _is_in_word(text, *s) else s for s in spans))


def _is_in_word(text: str, start: int, end: int) -> bool:
    between_letters = text[start - 1 : start].isalpha() and text[end : end + 1].isalpha()
    return between_letters and not _PARTS_WORDS.search(text[start:end])
