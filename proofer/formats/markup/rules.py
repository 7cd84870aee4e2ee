"""How a notation says what a reader sees of its markup. Each has a list of rules, `SHOWN`."""

import re
from collections.abc import Callable
from typing import NamedTuple

APART = "\n\n"
AS_TYPED = "as typed"  # the style of a formula or of code, within which no rule applies


class Rule(NamedTuple):
    """The pattern's group `inner` stays, in the style, and what is around it is replaced.

    With no such group, `before` replaces the whole match.
    """

    pattern: str
    before: str | Callable[[re.Match[str]], str] = ""
    after: str = ""
    style: str = ""  # `AS_TYPED`, "heading", "item", or a font such as "italic"


def heading(pattern: str) -> Rule:
    return Rule(pattern, APART, APART, "heading")


def item(pattern: str) -> Rule:
    """The pattern is that of the bullet."""
    return Rule(rf"(?:{pattern})(?P<inner>.*)", "\n• ", style="item")


def emphasis(mark: str, style: str) -> Rule:
    """Between two of the same mark, within a paragraph."""
    inner = r"(?=\S)(?:.|\n(?!\n)){1,2000}?(?<=\S)"
    return Rule(rf"{mark}(?P<inner>{inner})(?<!\\){mark}", style=style)
