"""SRT, WebVTT, SBV and SubStation Alpha. Their parsers keep no offsets, so cues are matched."""

import re
from collections.abc import Iterator

from proofer.formats.markup.rules import Rule
from proofer.formats.markup.spans import Span, all_but, matches

_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d[,.]\d{1,3}"
_TIMING = rf"{_TIME}(?: *--> *|,){_TIME}"
_ANY_TIMING = re.compile(rf":\d\d[,.]\d{{1,3}}(?: *--> *|,){_TIME}")
_MARKUP = re.compile(
    # A cue's number, or its name after a blank line, and then its times and settings.
    rf"(?:^ *\d+ *\n|(?<=\n\n).+\n)?^ *{_TIMING}.*"
    r"|(?:\A|(?<=\n\n)|(?<=\n \n))(?:WEBVTT|NOTE|STYLE|REGION)\b(?:.|\n(?! *\n|.*-->))*"
    rf"|</?(?:[biucv]|lang|ruby|rt)\b[^<>\n]*>|<{_TIME}>|\{{\\[^{{}}\n]*\}}",
    re.MULTILINE,
)
_DIALOGUE = re.compile(r"^Dialogue:(?:[^,\n]*,){9}(.*)", re.MULTILINE)
_OVERRIDE = re.compile(r"\{[^{}\n]*\}|\\[Nnh]")

SHOWN = [
    Rule(r"\A\[Script Info\](?s:.*?)(?=^Dialogue:)|^Comment:.*|^Dialogue:(?:[^,\n]*,){9}", "\n"),
    Rule(r"\\[Nnh]", " "),
    Rule(r"<v(?:\.\S+)? (?P<inner>[^<>\n]+)>", after=": "),
    Rule(rf"(?!</?[bi]>)(?:{_MARKUP.pattern}|{_OVERRIDE.pattern})"),
]


def find(text: str, suffix: str) -> Iterator[Span]:
    if text.startswith("[Script Info]"):
        yield from all_but((line.span(1) for line in _DIALOGUE.finditer(text)), text, 0, len(text))
        yield from matches(_OVERRIDE, text)
    elif text.startswith("WEBVTT") or _ANY_TIMING.search(text):
        yield from matches(_MARKUP, text)
