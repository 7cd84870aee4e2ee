"""The few words that tell a person why a candidate is proposed."""

from collections.abc import Mapping, Sequence

from proofer.engine.channel.confusions import confusions_between
from proofer.engine.findings import Origin
from proofer.engine.languages.scripts import script_of
from proofer.engine.text.tokens import words_of
from proofer.engine.text.typesetting import BREAK, plain

_MOST_CONFUSIONS = 3


def reason_for(
    text: str, replacement: str, origin: int, scores: Mapping[str, float], readers: Sequence[str]
) -> str:
    reasons = [_change(text, replacement, origin)]
    if readers:
        reasons.append(f"read so by {' and '.join(readers)}")
    elif origin & Origin.MEMORY:
        reasons.append("corrected so before")
    elif scores["context"] > 0.85:
        reasons.append("fits its neighbours")
    elif origin & Origin.UNLISTED and not origin & Origin.DICTIONARY:
        reasons.append("in no dictionary")
    return "; ".join(reasons)


def _change(text: str, replacement: str, origin: int) -> str:
    read, printed = plain(text), plain(replacement)
    if origin & Origin.UNSEEN:
        return "not found on the page"
    if origin & Origin.MARK and words_of(read) != words_of(printed):
        return "dropped words"
    if origin & Origin.MARK and read.replace(" ", "") == printed.replace(" ", ""):
        return "spacing"
    if not printed.strip():
        return "stray speck"
    if BREAK.search(replacement) and not BREAK.search(text):
        return "broken word, hyphen restored"
    if read.lower() == printed.lower():
        return "letter case"
    if read.replace(" ", "") == printed.replace(" ", ""):
        return "split word" if len(read) > len(printed) else "merged words"
    confusions = list(dict.fromkeys(map(str, confusions_between(read, printed))))
    listed = ", ".join(confusions[:_MOST_CONFUSIONS]) + "…" * (len(confusions) > _MOST_CONFUSIONS)
    if _scripts(read) != _scripts(printed):
        return f"other alphabet: {listed}"
    return f"punctuation: {listed}" if origin & Origin.MARK else listed


def _scripts(word: str) -> set[str]:
    return set(map(script_of, word)) - {""} or {"LATIN"}
