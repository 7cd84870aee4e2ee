"""Which language a book is in, judged from a sample of it."""

from typing import NamedTuple

import numpy as np

from proofer.engine.languages.description import UNKNOWN_LANGUAGE, known_languages
from proofer.engine.languages.others import other_languages
from proofer.engine.languages.profiles import evidence_of
from proofer.engine.strings import numbered, where_true
from proofer.engine.text.tokens import WORD
from proofer.engine.text.typesetting import plain

DEFAULT = "en"  # for a text that has too few words to tell

_EXTRACTS, _EXTRACT_SIZE = 120, 250
_PHRASE_SIZE = 6  # words that are taken to share a language
_SECOND_SHARE, _GUEST_SHARE = 0.1, 0.03  # of the phrases, for another language to be named
_SCRIPT_SHARE = 0.02
_CLEAR_EVIDENCE, _CLEAR_LEAD = 6.0, 10.0  # in nats, for a phrase to be in another language
# A word or two could be anything, so the likelier answers start ahead by this many nats.
_DEFAULT_START, _OURS_START = 2.0, 3.0
# A word's evidence averages 0 on the worst pages of a language, and less in its neighbours. Chance
# moves the sum by about this much for the square root of the number of words.
_DOUBT, _FEW_WORDS = 1.8, 10


class Detection(NamedTuple):
    language: str  # as `detect_language` answers
    looks_like: str  # the name of a language that proofer lacks, where it can tell


def detect_language(text: str) -> str:
    """A code such as `bg`, `bg+en` with the main language first, or `UNKNOWN_LANGUAGE`."""
    return detect(text).language


def detect(text: str) -> Detection:
    forms = WORD.findall(plain(_sample(text)))
    words, rows = numbered([form.lower() for form in forms])
    if not words:
        return Detection(DEFAULT, "")
    codes, values, _ = evidence_of(words, max(1, int(_SCRIPT_SHARE * len(words))))
    starts = np.arange(0, len(rows), _PHRASE_SIZE)
    phrases = np.add.reduceat(values[rows], starts)
    languages = known_languages()
    ours = {code: each for code, each in languages.items() if not each.quoted_only}
    head_start = [
        _OURS_START * (code in ours) + _DEFAULT_START * (code == DEFAULT) for code in codes
    ]
    main = int((phrases[:, :-1].sum(axis=0) + head_start).argmax()) if codes else -1

    best = phrases.max(axis=1)
    elsewhere = (best > _CLEAR_EVIDENCE) & (best - phrases[:, main] > _CLEAR_LEAD)
    # Names and specks say little about whether the likeliest language is the right one.
    telling = where_true(lambda form: len(form) > 2 and not form.istitle(), forms)
    fit = values[rows, main][telling & ~elsewhere.repeat(_PHRASE_SIZE)[: len(rows)]].sum()
    unprofiled = phrases[:, -1].sum() > phrases[:, :-1].clip(0).sum(axis=0).max(initial=0)
    if unprofiled or fit < -_DOUBT * np.sqrt(telling.sum() + _FEW_WORDS):
        return Detection(UNKNOWN_LANGUAGE, "")
    if codes[main] not in ours:
        likeliest = languages.get(codes[main]) or other_languages()[codes[main]]
        return Detection(UNKNOWN_LANGUAGE, likeliest.name if fit > 0 else "")

    votes = np.bincount(phrases.argmax(axis=1)[elsewhere], minlength=len(codes) + 1)[:-1]
    named = [codes[main]]
    for number in np.argsort(-votes, kind="stable"):
        share = _GUEST_SHARE if codes[number] in ours[codes[main]].guests else _SECOND_SHARE
        if votes[number] >= max(2, share * len(phrases)) and codes[number] in ours:
            named.append(codes[number])
    return Detection("+".join(dict.fromkeys(named)), "")


def _sample(text: str) -> str:
    step = len(text) // _EXTRACTS
    if step <= _EXTRACT_SIZE:
        return text
    return " ".join(text[start : start + _EXTRACT_SIZE] for start in range(0, len(text), step))
