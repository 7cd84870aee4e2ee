"""What proofer knows of each language. Start reading at `language.py`."""

from proofer.engine.languages.cache import cached_arrays
from proofer.engine.languages.description import (
    UNKNOWN_LANGUAGE,
    Spelling,
    data_folder,
    known_codes,
    parse_codes,
)
from proofer.engine.languages.detection import detect_language
from proofer.engine.languages.entries import ADDED, CAPITAL, COUNTED, LOWER, SUSPECT
from proofer.engine.languages.language import Language, load_language
from proofer.engine.languages.sources import Source

__all__ = [
    "ADDED",
    "CAPITAL",
    "COUNTED",
    "LOWER",
    "SUSPECT",
    "UNKNOWN_LANGUAGE",
    "Language",
    "Source",
    "Spelling",
    "cached_arrays",
    "data_folder",
    "detect_language",
    "known_codes",
    "load_language",
    "parse_codes",
]
