"""The prose and the links of a web page."""

from typing import NamedTuple

from lxml import etree, html

from proofer import formats
from proofer.errors import ProoferError
from proofer.vocabulary.fetching import AGENT, Response, SkippedError, address

_NOT_PROSE = ("head", "script", "style", "noscript", "template", "svg", "select", "nav", "footer")
_INLINE = {
    "a",
    "abbr",
    "b",
    "cite",
    "em",
    "font",
    "i",
    "mark",
    "small",
    "span",
    "strong",
    "u",
    "wbr",
}
_GAP = "\u2029"


class WebPage(NamedTuple):
    paragraphs: list[str]
    links: list[tuple[str, str]]  # the address, and the words that link to it


def parse_page(url: str, response: Response) -> WebPage:
    try:
        text = formats.decode(response.body, response.headers.get_content_charset())
    except ProoferError:
        raise SkippedError("its encoding is broken") from None
    wishes = " ".join(response.headers.get_all("X-Robots-Tag", []))
    if response.headers.get_content_type() == "text/plain":
        return _respecting(wishes, WebPage(_tidied(text.split("\n\n")), []))
    try:
        parser = html.HTMLParser(encoding="utf-8", no_network=True, remove_comments=True)
        root = html.document_fromstring(text.encode(), parser)
    except etree.LxmlError:
        return WebPage([], [])

    for meta in root.iter("meta"):
        if meta.get("name", "").lower() in ("robots", AGENT):
            wishes += " " + meta.get("content", "")
    base = address(next((tag.get("href", "") for tag in root.iter("base")), ""), url) or url
    links = [
        (target, anchor.text_content())
        for anchor in root.iter("a")
        if "nofollow" not in anchor.get("rel", "").lower()
        if (target := address(anchor.get("href", ""), base))
    ]
    etree.strip_elements(root, *_NOT_PROSE, with_tail=False)
    pieces = []
    for event, element in etree.iterwalk(root, ("start", "end")):
        pieces.append("" if element.tag in _INLINE else " " if element.tag == "br" else _GAP)
        pieces.append((element.text if event == "start" else element.tail) or "")
    return _respecting(wishes, WebPage(_tidied("".join(pieces).split(_GAP)), links))


def _tidied(paragraphs: list[str]) -> list[str]:
    return [" ".join(words) for words in map(str.split, paragraphs) if words]


def _respecting(wishes: str, page: WebPage) -> WebPage:
    said = set(wishes.lower().replace(",", " ").split())
    return WebPage(
        [] if said & {"noindex", "none"} else page.paragraphs,
        [] if said & {"nofollow", "none"} else page.links,
    )
