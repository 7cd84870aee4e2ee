"""XML and HTML as a tree that remembers where everything stands in the file.

Serialising a tree loses quoting, entities and line ends, so writers patch ranges of the content.
"""

import html
import re
from collections.abc import Iterator
from html.entities import html5
from itertools import pairwise
from sys import intern
from typing import NamedTuple
from xml.parsers import expat

from proofer.errors import ProoferError
from proofer.formats.decoding import BOM

MAX_DEPTH = 256

ATTRIBUTE = re.compile(r"""\s*+([^\s=/>]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]++))?""")
REFERENCE = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|\w{1,32});")
_TOKEN = re.compile(
    r"""<(/?)([^\W\d][^\s/<>]*+)((?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)>"""
    r"|<!\[CDATA\[(.*?)(?:\]\]>|\Z)|<!--.*?(?:-->|\Z)|<\?.*?(?:\?>|\Z)|<![^<>]*+>",
    re.DOTALL,
)
_VOID = {"area", "base", "br", "col", "hr", "img", "input", "link", "meta", "wbr"}
_CLOSED_BY_NEXT = {"p", "li", "td", "tr"}


class Text(NamedTuple):
    start: int
    end: int
    value: str
    cdata: bool = False  # then `start:end` includes the brackets


class Element:
    """`start:end` is the whole element, and `inner_start:inner_end` lies between its tags."""

    __slots__ = (
        "_attributes",
        "children",
        "end",
        "inner_end",
        "inner_start",
        "name",
        "parent",
        "start",
        "tag",
    )

    def __init__(
        self, tag: str, attributes: str, start: int, inner_start: int, parent: "Element | None"
    ) -> None:
        self.tag = intern(tag)
        self.name = intern(tag.rpartition(":")[2]) if ":" in tag else self.tag
        self.parent = parent
        self.children: list[Element | Text] = []
        self.start = start
        self.inner_start = self.inner_end = self.end = inner_start
        self._attributes: str | dict[str, str] = attributes

    @property
    def attributes(self) -> dict[str, str]:
        if isinstance(self._attributes, str):
            self._attributes = {
                intern(name): unescape(value[1:-1] if value[:1] in "\"'" else value)
                for name, value in ATTRIBUTE.findall(self._attributes)
            }
        return self._attributes

    @property
    def text(self) -> str:
        return "".join(node.value for node in self.texts())

    def get(self, name: str, default: str = "") -> str:
        return self.attributes.get(name, default)

    def texts(self) -> Iterator[Text]:
        for child in self.children:
            if isinstance(child, Text):
                yield child
            else:
                yield from child.texts()

    def findall(self, *names: str) -> "list[Element]":
        """The child elements with one of these local names, or all of them."""
        return [
            child
            for child in self.children
            if isinstance(child, Element) and (not names or child.name in names)
        ]

    def find(self, name: str) -> "Element | None":
        return next(iter(self.findall(name)), None)

    def iter(self, *names: str) -> "Iterator[Element]":
        """The descendants with one of these local names, or all of them, in document order."""
        waiting = self.findall()[::-1]
        while waiting:
            element = waiting.pop()
            if not names or element.name in names:
                yield element
            if element.children:
                waiting += element.findall()[::-1]

    def lineage(self) -> "Iterator[Element]":
        """This element, then its ancestors."""
        element: Element | None = self
        while element is not None:
            yield element
            element = element.parent


def parse(content: str, blanks: bool = True) -> Element:
    """The root element of well-formed XML. Without `blanks`, no text node is only white space."""
    _check_well_formed(content)
    return _build(content, lenient=False, blanks=blanks).findall()[0]


def parse_html(content: str) -> Element:
    """An element that holds the whole of an HTML file, which need not be well-formed."""
    if declaration := re.search(r"<!ENTITY\s", content):
        raise _custom_entity(line_at(content, declaration.start()))
    return _build(content, lenient=True, blanks=True)


def lines_of(content: str, page: Element, name: str) -> list[Element]:
    """The elements called `name`, which a writer replaces whole, so none may hold another."""
    lines = list(page.iter(name))
    for line, following in pairwise(lines):
        if following.start < line.end:
            raise malformed(line_at(content, following.start), f"a <{name}> inside another")
    return lines


def unescape(raw: str) -> str:
    return REFERENCE.sub(_resolve, raw) if "&" in raw else raw


def line_at(content: str, offset: int) -> int:
    return content.count("\n", 0, offset) + 1


def malformed(line: int, cause: str) -> ProoferError:
    return ProoferError(f"line {line}: {cause}. Repair the file, or export it again.")


def _resolve(reference: re.Match[str]) -> str:
    name = reference[0]
    return html.unescape(name) if name[1] == "#" else html5.get(name[1:], name)


def _custom_entity(line: int) -> ProoferError:
    return ProoferError(
        f"line {line}: custom entities are never expanded. Replace them with their text."
    )


def _check_well_formed(content: str) -> None:
    parser = expat.ParserCreate("utf-8")

    def refuse(*_: object) -> None:
        raise _custom_entity(parser.CurrentLineNumber)

    parser.EntityDeclHandler = refuse
    body = content.removeprefix(BOM).lstrip()
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        line = line_at(content, len(content) - len(body)) + error.lineno - 1
        raise malformed(line, f"malformed XML, {expat.ErrorString(error.code)}") from None


def _build(content: str, lenient: bool, blanks: bool) -> Element:
    top = current = Element("", "", 0, 0, None)
    open_elements = [top]
    done = 0

    def close(count: int, at: int) -> Element:
        for _ in range(count):
            closed = open_elements.pop()
            closed.inner_end = closed.end = at
        return closed

    for token in _TOKEN.finditer(content):
        start, end = token.span()
        if start > done and (blanks or content[done:start].strip(" \t\r\n")):
            current.children.append(Text(done, start, unescape(content[done:start])))
        done = end
        slash, tag, attributes, cdata = token.groups()
        if tag is None:
            if cdata is not None:
                current.children.append(Text(start, end, cdata, cdata=True))
            continue
        if lenient:
            tag = tag.lower()
        if not slash:
            if lenient and tag == current.tag and tag in _CLOSED_BY_NEXT:
                close(1, start)
            element = Element(tag, attributes, start, end, open_elements[-1])
            open_elements[-1].children.append(element)
            if not (attributes.endswith("/") or (lenient and tag in _VOID)):
                open_elements.append(element)
                if len(open_elements) > MAX_DEPTH + 1:
                    cause = f"elements are nested more than {MAX_DEPTH} deep"
                    raise malformed(line_at(content, start), cause)
        elif tag == current.tag:
            close(1, start).end = end
        elif tag in (tags := [each.tag for each in reversed(open_elements)]):
            close(tags.index(tag) + 1, start).end = end
        current = open_elements[-1]
    if any(each.name in ("span", "div") for each in open_elements):
        cause = f"the file ends inside <{current.tag}>, so it is cut short"
        raise malformed(line_at(content, len(content)), cause)
    close(len(open_elements), len(content))
    return top
