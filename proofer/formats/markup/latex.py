"""LaTeX: a whole document, or the formulas and commands that stand in other text."""

import logging
import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from typing import Any

from proofer.formats.markup.rules import APART, AS_TYPED, Rule, heading, item
from proofer.formats.markup.spans import Span, all_but, matches, whole_word

_SUFFIXES = (".tex", ".ltx", ".latex")
_DOCUMENT = re.compile(
    r"\\(?:documentclass|usepackage|begin\{document\}|(?<![^\n]\\)(?:chapter|(?:sub)*section)\*?\{)"
)
_WITHIN_PARAGRAPH = r"(?:[^$\n]|\n(?!\n))"
_DOLLARS = re.compile(
    rf"\$(?:\${_WITHIN_PARAGRAPH}{{3,3000}}?\$\$"
    rf"|(?<![\w\\$]\$)(?![\s$])({_WITHIN_PARAGRAPH}{{1,300}})(?<![\s\\])\$(?![\d$]))"
)
_DISPLAYED = re.compile(r"\$\$(?<![^\n]..)\n[^$]{1,3000}\n\$\$")
_SPACED = re.compile(r"\$(?<![^\s(].) ([^$\n]{1,300}) \$(?![^\s.,;:)])(?! ?\d)")
# Two prices or two specks also make a pair of dollar signs, so what is between must be algebra.
_ALGEBRA = re.compile(r"\\[A-Za-z]{2}|[_^][{\w]|\w *[=<>+] *[\w(-]|^[A-Za-z]{1,3}(?:\(.{1,9}\))?$")
_WORDS = re.compile(r"(?<![\\{\w])[^\W\d_]{4,} [^\W\d_]{3,}")
_BRACKETS = re.compile(r"\\(?:\((?:(?!\\\().){1,1000}?\\\)|\[(?:(?!\\\[).){1,3000}?\\\])", re.S)
_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_COMMAND = re.compile(
    r"\\(?:begin\{([a-zA-Z*]+)\}(?:(?!\\begin\{\1\}).){0,20000}?\\end\{\1\}"
    rf"|[A-Za-z]{{2,}}+\*?(?:\[[^\[\]\n]*+\])?(?:{_GROUP})++"
    r"""|["'`^~=.cvuH]\{\\?[A-Za-z]\}"""
    r"|(?:alpha|beta|[gG]amma|[dD]elta|epsilon|theta|lambda|mu|pi|[sS]igma|phi|[oO]mega|times|cdot"
    r"|pm|approx|leq|geq|infty|circ|l?dots|q?quad|item|hline|par|newline|newpage|clearpage|noindent"
    r"|maketitle|centering|(?:big|med|small)skip|tableofcontents|footnotemark)(?![A-Za-z]))",
    re.DOTALL,
)
_TEXT_COMMAND = re.compile(
    r"emph|text(?:it|bf|sc|sl|rm|sf|up|normal)?|underline|mbox|enquote|title|caption|marginpar"
    r"|footnote(?:text)?|part|chapter|(?:sub)*(?:section|paragraph)"
)
_CODE_COMMAND = re.compile(r".*(?:command|environment|cite|ref|setup|set)[a-z]?|[egx]?def|texttt")
_LETTER_COMMAND = re.compile(r"""["'`^~=.cvuHkrdbt-]|ss|[aoAO][eE]|aa|AA|[oOlLij]""")
_CODE_ENVIRONMENT = re.compile(
    r"(?:equation|(?:fl|x)?align|gather|multline|eqnarray|(?:display)?math|array|split|cases"
    r"|\w?matrix|[vV]erbatim|lstlisting|minted|comment|\w*picture)[\w*]*"
)
_OPTIONS = re.compile(r"\*?(?:\[[^\[\]\n]*\])*(?: *=? *-?[\d.]+ ?(?:pt|mm|cm|in|em|ex)\b)?")


@lru_cache(1000)
def _as_text(source: str) -> str:
    from pylatexenc.latex2text import LatexNodes2Text  # type: ignore[import-untyped]

    logging.getLogger("pylatexenc").setLevel(logging.ERROR)
    try:
        return str(LatexNodes2Text().latex_to_text(source))
    except Exception:  # it raises all sorts at a command that lacks its arguments
        return source


def _title_page(preamble: re.Match[str]) -> str:
    parts = re.findall(rf"^\\(?:title|author|date)({_GROUP})", preamble[0], re.MULTILINE)
    return "".join(_as_text(part) + APART for part in parts)


_OPTION = r"\*?(?:\[[^\[\]\n]*+\])*+"
_ARGUMENT = rf"{_OPTION}\{{(?P<inner>(?:[^{{}}]|{_GROUP})*+)\}}"
SHOWN = [
    Rule(r"\A(?:\s|%.*)*+(?=\\)(?s:.*?)\\begin\{document\}", _title_page),
    Rule(r"%.*\n?|\\(?:maketitle|hline|(?:top|mid|bottom)rule)\b\s?"),
    Rule(r"\\begin\{comment\}(?s:(?:(?!\\begin\{comment).)*?)\\end\{comment\}"),
    Rule(
        rf"\\begin\{{(?P<name>{_CODE_ENVIRONMENT.pattern})\}}"
        r"(?P<inner>(?s:(?:(?!\\begin\{(?P=name)\}).)*?))\\end\{(?P=name)\}",
        APART,
        APART,
        AS_TYPED,
    ),
    Rule(
        r"(?P<inner>(\$\$?)[^$]+\2|\\\((?s:.{1,3000}?)\\\)|\\\[(?s:.{1,3000}?)\\\])", style=AS_TYPED
    ),
    Rule(r"\\verb(\W)(?P<inner>.*?)\1", style=AS_TYPED),
    heading(rf"\\(?:title|part|chapter|(?:sub)*section){_ARGUMENT}"),
    Rule(rf"\\(?:emph|textit|textsl){_ARGUMENT}", style="italic"),
    Rule(rf"\\textbf{_ARGUMENT}", style="bold"),
    Rule(rf"\\textsc{_ARGUMENT}", style="small-caps"),
    Rule(rf"\\(?:footnote(?:text)?|marginpar){_ARGUMENT}", " [", "]"),
    Rule(rf"\\(?:[a-z]*cite[a-z]?|(?:eq|page|auto|c)?ref){_ARGUMENT}", "[", "]"),
    Rule(rf"\\href{_GROUP}{_ARGUMENT}"),
    Rule(
        r"\\(?:label|index|input|include(?:graphics)?|[hv]space|usepackage|documentclass|color"
        rf"|(?:this)?pagestyle|bibliography\w*|(?:set|addto)\w+|(?:re)?new\w+){_OPTION}(?:{_GROUP}{_OPTION})*"
    ),
    Rule(rf"\\begin\{{(?:tabular|longtable|minipage)\w?\}}{_OPTION}(?:{_GROUP})*", APART),
    Rule(rf"\\(?:begin|end){_GROUP}{_OPTION}|\\par\b", APART),
    item(r"\\item\b *"),
    Rule(rf"(?:\\\\{_OPTION}|\\newline\b)\s*?\n?", "\n"),
    Rule(r"& *", "\t"),
    Rule(rf"\\(?!(?:{_LETTER_COMMAND.pattern})\b)[A-Za-z]{{2,}}+(?!\{{\}}){_ARGUMENT}"),
    Rule(
        r"""\\(?:["'`^~=.]|[cvuHkrdbt]\b ?)(?:\{\\?\w\}|\\?\w)|\\[A-Za-z]+ ?|\\.|``|''|---?|~""",
        lambda found: _as_text(found[0]),
    ),
    Rule(r"[{}]"),
]


def is_document(text: str, suffix: str) -> bool:
    return suffix in _SUFFIXES or bool(_DOCUMENT.search(text))


def find(text: str, suffix: str) -> Iterator[Span]:
    if is_document(text, suffix):
        body = max(0, text.find(r"\begin{document}"))
        yield 0, body
        yield from _markup(text, body, len(text))
        return
    yield from matches(_DISPLAYED, text)
    for found in (*_DOLLARS.finditer(text), *_SPACED.finditer(text)):
        if not found[1] or (_ALGEBRA.search(found[1]) and not _WORDS.search(found[1])):
            yield found.span()
    yield from (found.span() for found in _BRACKETS.finditer(text) if "\n\n" not in found[0])
    for start, end in matches(_COMMAND, text):
        yield from _markup(text, start, end)


def _markup(text: str, start: int, end: int) -> Iterator[Span]:
    from pylatexenc.latexwalker import LatexWalker, LatexWalkerError  # type: ignore[import-untyped]

    letters: list[Span] = []
    try:
        nodes = LatexWalker(text[start:end], _commands(), tolerant_parsing=True).get_latex_nodes()[
            0
        ]
        prose = [(start + low, start + high) for low, high in _prose(nodes, letters)]
    except (LatexWalkerError, RecursionError):
        prose = []
    yield from all_but(prose, text, start, end)
    yield from (whole_word(text, start + low, start + high) for low, high in letters)


@cache
def _commands() -> Any:
    from pylatexenc.latexwalker import get_default_latex_context_db

    return get_default_latex_context_db()


def _prose(nodes: Sequence[Any], letters: list[Span]) -> Iterator[Span]:
    """The running text among these nodes. Commands that spell a letter are added to `letters`."""
    from pylatexenc import latexwalker as tex  # type: ignore[import-untyped]

    command = None  # the parser knows the arguments of only the commonest ones
    for node in nodes:
        if isinstance(node, tex.LatexMacroNode):
            command = node.macroname
            if _LETTER_COMMAND.fullmatch(command):
                letters.append((node.pos, node.pos + node.len))
                command = None
            elif node.nodeargd:
                for argument in node.nodeargd.argnlist or ():
                    if isinstance(argument, tex.LatexGroupNode) and _takes_prose(command, argument):
                        yield from _prose(argument.nodelist, letters)
        elif isinstance(node, tex.LatexGroupNode):
            if command is None or _takes_prose(command, node):
                yield from _prose(node.nodelist, letters)
        elif isinstance(node, tex.LatexCharsNode):
            options = command and _OPTIONS.match(node.chars)
            skipped = options.end() if options else 0
            yield node.pos + skipped, node.pos + node.len
            command = command if skipped == node.len else None
        else:
            command = None
            is_environment = isinstance(node, tex.LatexEnvironmentNode)
            if is_environment and not _CODE_ENVIRONMENT.fullmatch(node.environmentname):
                opening = tex.LatexMacroNode(macroname="begin", nodeargd=None)
                yield from _prose([opening, *node.nodelist], letters)


def _takes_prose(command: str, group: Any) -> bool:
    if group.delimiters[0] != "{" or _CODE_COMMAND.fullmatch(command):
        return False
    return bool(_TEXT_COMMAND.fullmatch(command) or _WORDS.search(f" {group.latex_verbatim()[1:]}"))
