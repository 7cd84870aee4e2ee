"""reStructuredText, AsciiDoc and Org. Their parsers keep no offsets, so constructs are matched."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from proofer.formats.markup.rules import AS_TYPED, Rule, emphasis, heading
from proofer.formats.markup.spans import Span, matches


class _Notation(NamedTuple):
    suffixes: tuple[str, ...]
    evidence: str
    markup: str


_INDENTED = r"(?:\n+[ \t]+\S.*)*"
_RULE = r"^[-=~^*+#_.|: ]{3,}$"
_NOTATIONS = [
    _Notation(
        (".rst", ".rest"),
        r"\.\. (?<![^\n]...)[a-z-]+::\s",
        rf"^ *\.\. (?:(?:note|warning|tip|important|epigraph)::|\[[#*\w]+\]|.*{_INDENTED})"
        rf"|::\n{_INDENTED}|``[^`]+``|:[\w:-]+:`[^`]+`|(?: ?<[^<>\s]+>)?`_{{0,2}}|\[[#*\w]+\]_"
        rf"|^:[\w -]+:|\|\w+\||\*+|{_RULE}",
    ),
    _Notation(
        (".adoc", ".asciidoc"),
        r"\[source[,\]].*\n----\n",
        r"^(?P<fence>[-.+/]{4})\n(?s:.*?)^(?P=fence)$|^(?:\[.*\]|:[\w!-]+:.*|//.*|\w+::\S*\[.*\])$"
        rf"|`[^`\n]+`|<<[^<>\n]+>>|\{{[\w-]+\}}|\b[a-z]+:\S*\[|^=+ |[*_|\]]+|{_RULE}",
    ),
    _Notation(
        (".org",),
        r"#\+(?<![^\n]..)(?i:title:|begin_)",
        r"(?i:^ *#\+begin_(?:src|example|export)(?s:(?:(?!#\+begin).)*?)^ *#\+end_.*"
        r"|^ *#\+.*)|^ *:(?:\w+:| ).*"
        r"|(?<!\w)[=~][^\s=~][^=~\n]*[=~](?!\w)|\[\[[^\]\n]+\][\[\]]|\]\]|\[fn:\w+\]"
        rf"|(?<!\w)[/_](?=\w)|(?<=\w)[/_](?!\w)|[*|]+|{_RULE}",
    ),
]

SHOWN = [
    Rule(r"^(?:(\W)\1{2,} *\n)?(?P<inner>\S.*)\n([-=~^*+#])\3{2,} *$", style="heading"),
    heading(r"^(?:=+|\*+(?= [A-Z])|(?i:#\+title:)) +(?P<inner>.+)"),
    Rule(r"^(?P<fence>[-.+]{4})\n(?P<inner>(?s:.*?))\n(?P=fence)$", style=AS_TYPED),
    Rule(
        r"(?i:^ *#\+begin_(?:src|example).*\n(?P<inner>(?s:(?:(?!#\+begin).)*?))^ *#\+end_.*)",
        style=AS_TYPED,
    ),
    Rule(r"^ *(?:#\+.*|//.*|:[a-z!-]+:(?: .*)?|\[[a-z].*\]|\.\. _.*|[-=~^*+#_.|: ]{3,})$"),
    Rule(r"\.\. [\w-]+:: *"),
    Rule(r"``(?P<inner>[^`]+)``", style=AS_TYPED),
    Rule(r"(?::[\w:-]+:)?`(?P<inner>[^`]+?)(?: ?<[^<>\s]+>)?`_{0,2}"),
    Rule(r"\[\[(?:[^\]\n]+\]\[)?(?P<inner>[^\]\n]+)\]\]"),
    emphasis(r"\*\*", "bold"),
    *(emphasis(mark, "italic") for mark in (r"\*", "_", "/")),
]


def find(text: str, suffix: str) -> Iterator[Span]:
    for notation in _NOTATIONS:
        if suffix in notation.suffixes or re.search(notation.evidence, text):
            yield from matches(re.compile(notation.markup, re.MULTILINE), text)
