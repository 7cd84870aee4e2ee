"""XML and HTML as a tree that remembers where everything stands in the file.

Serialising a tree loses quoting, entities and line ends, so writers patch ranges of the content.
"""

import html
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from html.entities import html5
from itertools import chain, pairwise
from typing import Any, NamedTuple, cast
from xml.parsers import expat

from proofer.errors import ProoferError
from proofer.formats.decoding import BOM
from proofer.formats.markup.html import ELEMENTS

MAX_DEPTH = 256
_PROLOGUE = 2**16  # characters within which an HTML file's entities are looked for

ATTRIBUTE = re.compile(r"""\s*+([^\s=/>]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]++))?""")
REFERENCE = re.compile(r"&(?:#[0-9]{1,8}|#[xX][0-9a-fA-F]{1,8}|\w{1,32});")
_TOKEN = re.compile(
    r"""<([^\W\d][^\s/<>]*+)((?:[^<>"']++|"[^"<]*+"|'[^'<]*+')*+)>"""
    # Most elements hold only text, and are taken whole.
    r"(?:(?<!/>)([^<]*+)</\1>)?"
    r"|</([^\W\d][^\s/<>]*+)[^<>]*+>"
    # Some engines do not escape a word such as `<!--`, which is told by the end tag after it.
    r"|<(?=[!?])(?![^<>]*+</span>)"
    r"(?:!\[CDATA\[(.*?)(?:\]\]>|\Z)|!--.*?(?:-->|\Z)|\?.*?(?:\?>|\Z)|![^<>]*+>)",
    re.DOTALL,
)
_BEFORE_VALUE = re.compile(r"\s*+([^\s=/>]++)\s*+=\s*+")
_VOID = {"area", "base", "br", "col", "hr", "img", "input", "link", "meta", "wbr"}
_CLOSED_BY_NEXT = {"p", "li", "td", "th", "tr"}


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
        "elements",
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
        self.tag, self.name = _names(tag)
        self._attributes: str | dict[str, str] = attributes  # read when first asked for
        self.parent = parent
        self.children: Sequence[Element | Text] = ()
        self.elements: Sequence[Element] = ()  # the children that are not text
        self.start = start
        self.inner_start = self.inner_end = self.end = inner_start

    @property
    def attributes(self) -> dict[str, str]:
        if isinstance(self._attributes, str):
            self._attributes = _attributes(self._attributes)
        return self._attributes

    @property
    def text(self) -> str:
        nodes = self.texts()
        return nodes[0].value if len(nodes) == 1 else "".join([node.value for node in nodes])

    def get(self, name: str, default: str = "") -> str:
        known = self._attributes
        return (self.attributes if isinstance(known, str) else known).get(name, default)

    def texts(self) -> Sequence[Text]:
        if not self.elements:
            return cast("Sequence[Text]", self.children)
        nested = ([child] if isinstance(child, Text) else child.texts() for child in self.children)
        return list(chain.from_iterable(nested))

    def findall(self, *names: str) -> "list[Element]":
        """The child elements with one of these local names."""
        return [child for child in self.elements if child.name in names]

    def find(self, name: str) -> "Element | None":
        for child in self.elements:
            if child.name == name:
                return child
        return None

    def iter(self, *names: str) -> "Iterator[Element]":
        """The descendants with one of these local names, or all of them, in document order."""
        waiting = list(reversed(self.elements))
        while waiting:
            element = waiting.pop()
            if not names or element.name in names:
                yield element
            if element.elements:
                waiting += reversed(element.elements)

    def lineage(self) -> "Iterator[Element]":
        """This element, then its ancestors."""
        element: Element | None = self
        while element is not None:
            yield element
            element = element.parent


def parse(content: str, blanks: bool = True, ignored: str | None = None) -> Element:
    """The root element of well-formed XML. Without `blanks`, no text node is only white space.

    Markup that matches the pattern `ignored` is passed over like a comment.
    """
    _check_well_formed(content)
    return _build(content, _tokens(ignored), lenient=False, blanks=blanks).elements[0]


def parse_html(content: str, ignored: str | None = None) -> Element:
    """An element that holds the whole of an HTML file, which need not be well-formed."""
    if (declaration := content.find("<!ENTITY", 0, _PROLOGUE)) >= 0:
        raise _custom_entity(line_at(content, declaration))
    return _build(content, _tokens(ignored), lenient=True, blanks=True)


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


def _tokens(ignored: str | None) -> re.Pattern[str]:
    return re.compile(f"{ignored}|{_TOKEN.pattern}", _TOKEN.flags) if ignored else _TOKEN


@lru_cache(maxsize=256)
def _names(tag: str) -> tuple[str, str]:
    """A tag and its local name, as strings that its many elements share."""
    return tag, tag.rpartition(":")[2]


def _attributes(raw: str) -> dict[str, str]:
    """Reading these is most of the work, and what stands between the values seldom differs."""
    quote, other = ("'", '"') if "'" in raw else ('"', "'")
    if other not in raw and "&" not in raw:
        parts = raw.split(quote)
        if names := _attribute_names(*parts[::2]):
            return dict(zip(names, parts[1::2]))  # noqa: B905
    return {
        name: unescape(value[1:-1] if value[:1] in "\"'" else value)
        for name, value in ATTRIBUTE.findall(raw)
    }


@lru_cache(maxsize=256)
def _attribute_names(*between: str) -> list[str]:
    """The name before each quoted value. None at all if some attribute has no such value."""
    names = [found[1] for text in between[:-1] if (found := _BEFORE_VALUE.fullmatch(text))]
    return names if len(names) == len(between) - 1 and not between[-1].strip(" /") else []


def _resolve(reference: re.Match[str]) -> str:
    name = reference[0]
    return html.unescape(name) if name[1] == "#" else html5.get(name[1:], name)


def _custom_entity(line: int) -> ProoferError:
    return ProoferError(
        f"line {line}: custom entities are never expanded. Replace them with their text."
    )


class _NoTree:
    def close(self) -> None:
        pass


def _check_well_formed(content: str) -> None:
    """libxml2 passes a good file in half the time, and Expat says better what is wrong."""
    from lxml import etree

    body = content.removeprefix(BOM).lstrip()
    if "<!DOCTYPE" not in body:  # so it has no entities, and names nothing to fetch
        quick = etree.XMLParser(encoding="utf-8", target=cast("Any", _NoTree()))
        with suppress(etree.XMLSyntaxError, UnicodeError):
            etree.fromstring(body.encode(), quick)
            return
    parser = expat.ParserCreate("utf-8")

    def refuse(*_: object) -> None:
        raise _custom_entity(parser.CurrentLineNumber)

    parser.EntityDeclHandler = refuse
    try:
        parser.Parse(body, True)
    except expat.ExpatError as error:
        line = line_at(content, len(content) - len(body)) + error.lineno - 1
        raise malformed(line, f"malformed XML, {expat.ErrorString(error.code)}") from None


def _is_word(tag: re.Match[str]) -> bool:
    """Whether a tag is really a word that was not escaped, such as `<the>`."""
    return not tag[2] and ":" not in tag[1] and tag[1].lower() not in ELEMENTS


def _build(content: str, tokens: re.Pattern[str], lenient: bool, blanks: bool) -> Element:
    opened: list[tuple[Element, list[Element | Text], list[Element]]] = []

    def enter(element: Element) -> None:
        opened.append((element, [], []))
        _, element.children, element.elements = opened[-1]

    def close(count: int, at: int) -> Element:
        for _ in range(count):
            closed = opened.pop()[0]
            closed.inner_end = closed.end = at
        return closed

    enter(Element("", "", 0, 0, None))
    done = 0
    for token in tokens.finditer(content):
        current, children, elements = opened[-1]
        start, end = token.span()
        tag, attributes, text, end_tag, cdata = token.groups()
        if lenient and tag and text is None and current.tag == "span" and _is_word(token):
            continue
        if start > done and (blanks or content[done:start].strip(" \t\r\n")):
            children.append(Text(done, start, unescape(content[done:start])))
        done = end
        if tag:
            if lenient and (tag := tag.lower()) == current.tag and tag in _CLOSED_BY_NEXT:
                close(1, start)
                current, children, elements = opened[-1]
            if len(opened) > MAX_DEPTH:
                cause = f"elements are nested more than {MAX_DEPTH} deep"
                raise malformed(line_at(content, start), cause)
            element = Element(tag, attributes, start, token.end(2) + 1, current)
            children.append(element)
            elements.append(element)
            if text is not None:
                element.inner_end, element.end = element.inner_start + len(text), end
                if text if blanks else text.strip(" \t\r\n"):
                    element.children = (Text(*token.span(3), unescape(text)),)
            elif not (attributes.endswith("/") or (lenient and tag in _VOID)):
                enter(element)
        elif end_tag:
            end_tag = end_tag.lower() if lenient else end_tag
            if end_tag == current.tag:
                close(1, start).end = end
            elif end_tag in (tags := [each.tag for each, *_ in reversed(opened)]):
                close(tags.index(end_tag) + 1, start).end = end
        elif cdata is not None:
            children.append(Text(start, end, cdata, cdata=True))
    if any(each.name in ("span", "div") for each, *_ in opened):
        cause = f"the file ends inside <{opened[-1][0].tag}>, so it is cut short"
        raise malformed(line_at(content, len(content)), cause)
    return close(len(opened), len(content))
