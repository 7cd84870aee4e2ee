"""An EPUB 3 e-book of the running text, with its headings, emphasis and printed page numbers.

It is a ZIP archive of a few small XML files, written one chapter at a time.
"""

import hashlib
import re
import uuid
import zipfile
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from itertools import pairwise
from typing import BinaryIO, NamedTuple

from proofer.editions.lines import Stretch
from proofer.editions.manuscript import Manuscript
from proofer.editions.paragraphs import Paragraph, paragraphs
from proofer.editions.setting import NUMBERED_HEADING
from proofer.formats.layout import runs_right_to_left
from proofer.formats.markup.rules import AS_TYPED
from proofer.formats.patching.patches import escape
from proofer.progress import Progress

_LONGEST_FILE = 100_000  # characters; e-readers load a file whole
_SHORTEST_FILE = 1_000
_TAGS = {
    "italic": ("<em>", "</em>"),
    "bold": ("<strong>", "</strong>"),
    "small-caps": ('<span class="small-caps">', "</span>"),
    "spaced": ('<span class="spaced">', "</span>"),
}
_STYLE = """\
p { margin: 0; text-indent: 1.2em }
h1 { font-size: 1.3em; margin: 2em 0 1em; text-align: center }
h1 + p { text-indent: 0 }
.verse, .table, .note { margin: 1em 0; text-indent: 0 }
.verse { margin-left: 2em; white-space: pre-wrap }
.table { font-family: monospace; font-size: 0.85em; white-space: pre-wrap }
.note { font-size: 0.85em }
.small-caps { font-variant: small-caps }
.spaced { letter-spacing: 0.2em }
"""
_CONTAINER = """\
<?xml version="1.0" encoding="UTF-8"?>
<container version="1.0" xmlns="urn:oasis:names:tc:opendocument:xmlns:container">
<rootfiles><rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/>
</rootfiles></container>
"""
_PAGE = """\
<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE html>
<html xmlns="http://www.w3.org/1999/xhtml" xmlns:epub="http://www.idpf.org/2007/ops"
 lang="{language}" xml:lang="{language}">
<head><title>{title}</title><link rel="stylesheet" type="text/css" href="style.css"/></head>
<body>
{body}
</body>
</html>
"""
_PACKAGE = """\
<?xml version="1.0" encoding="UTF-8"?>
<package xmlns="http://www.idpf.org/2007/opf" version="3.0" unique-identifier="id">
<metadata xmlns:dc="http://purl.org/dc/elements/1.1/">
<dc:identifier id="id">{identifier}</dc:identifier>
<dc:title>{title}</dc:title>
<dc:language>{language}</dc:language>
<meta property="dcterms:modified">{modified}</meta>
</metadata>
<manifest>
<item id="contents" href="contents.xhtml" media-type="application/xhtml+xml" properties="nav"/>
<item id="style" href="style.css" media-type="text/css"/>
{items}
</manifest>
<spine>
{spine}
</spine>
</package>
"""


class _Link(NamedTuple):
    target: str
    text: str


def write(manuscript: Manuscript, file: BinaryIO, progress: Progress) -> list[str]:
    code = manuscript.language.partition("+")[0]
    language = code if re.fullmatch("[a-z]{2,3}", code) else "und"
    about = {"title": escape(manuscript.title.strip()) or "Untitled", "language": language}
    text, digest, names = _Text(), hashlib.md5(usedforsecurity=False), []
    today = datetime.now(UTC).date()  # with no time, so that a rerun gives the same file

    def add(name: str, content: str, method: int = zipfile.ZIP_DEFLATED) -> None:
        member = zipfile.ZipInfo(name, (today.year, today.month, today.day, 0, 0, 0))
        member.external_attr = 0o644 << 16
        archive.writestr(member, content, method)

    with zipfile.ZipFile(file, "w") as archive:
        add("mimetype", "application/epub+zip", zipfile.ZIP_STORED)
        add("META-INF/container.xml", _CONTAINER)
        add("book/style.css", _STYLE)
        for name, body in text.files(paragraphs(manuscript, progress)):
            add(f"book/{name}", _PAGE.format(body=body, **about))
            digest.update(body.encode())
            names.append(name)
        contents = _navigation("toc", text.headings or [_Link(names[0], about["title"])])
        contents += _navigation("page-list", text.pages)
        add("book/contents.xhtml", _PAGE.format(body=contents, **about))
        item = '<item id="{0}" href="{0}" media-type="application/xhtml+xml"/>'
        package = _PACKAGE.format(
            identifier=uuid.UUID(bytes=digest.digest(), version=3).urn,
            modified=f"{today}T00:00:00Z",
            items="\n".join(map(item.format, names)),
            spine="\n".join(f'<itemref idref="{name}"/>' for name in names),
            **about,
        )
        add("book/package.opf", package)
    return ["Formulas and code are shown as they were typed."] if text.has_formulas else []


def _navigation(kind: str, links: list[_Link]) -> str:
    items = "".join(f'<li><a href="{target}">{text}</a></li>\n' for target, text in links)
    hidden = "" if kind == "toc" else ' hidden=""'
    return f'<nav epub:type="{kind}"{hidden}><ol>\n{items}</ol></nav>\n' if links else ""


class _Text:
    """Sets paragraphs as XHTML, and notes where the headings and the pages fall."""

    def __init__(self) -> None:
        self.headings: list[_Link] = []
        self.pages: list[_Link] = []
        self.has_formulas = False
        self._count = 1

    @property
    def _name(self) -> str:
        return f"text-{self._count:04}.xhtml"

    def files(self, source: Iterable[Paragraph]) -> Iterator[tuple[str, str]]:
        parts: list[str] = []
        size, follows_number = 0, False
        for paragraph in source:
            is_heading = paragraph.role == "heading"
            is_subtitle = is_heading and follows_number
            if size > (_SHORTEST_FILE if is_heading else _LONGEST_FILE) and not is_subtitle:
                yield self._name, "\n".join(parts)
                parts, size, self._count = [], 0, self._count + 1
            parts.append(self._element(paragraph, is_subtitle))
            size += paragraph.length
            follows_number = is_heading and bool(NUMBERED_HEADING.fullmatch(paragraph.text))
        yield self._name, "\n".join(parts)

    def _element(self, paragraph: Paragraph, is_subtitle: bool) -> str:
        inside = self._inside(paragraph)
        direction = ' dir="rtl"' if runs_right_to_left(paragraph.parts[0]) else ""
        if paragraph.role != "heading":
            kind = "" if paragraph.role == "prose" else f' class="{paragraph.role}"'
            return f"<p{kind}{direction}>{inside}</p>"
        inside = inside.strip()
        title = " ".join(re.sub("<[^>]*>", "", inside.replace("<br/>", " ")).split())
        if is_subtitle:  # one entry for "Chapter II" and the title under it
            self.headings[-1] = _Link(self.headings[-1].target, f"{self.headings[-1].text} {title}")
            return f"<h1{direction}>{inside}</h1>"
        anchor = f"heading-{len(self.headings) + 1}"
        self.headings += [_Link(f"{self._name}#{anchor}", title or "—")]
        return f'<h1 id="{anchor}"{direction}>{inside}</h1>'

    def _inside(self, paragraph: Paragraph) -> str:
        text = paragraph.text
        styles = _styles(text, paragraph.stretches)
        self.has_formulas |= any(style == AS_TYPED for _, _, style in paragraph.stretches)
        breaks: dict[int, str] = {}
        for offset, number in paragraph.pages:
            anchor = f"page-{len(self.pages) + 1}"
            self.pages.append(_Link(f"{self._name}#{anchor}", number))
            mark = f'<span epub:type="pagebreak" role="doc-pagebreak" id="{anchor}" aria-label='
            breaks[offset] = f'{breaks.get(offset, "")}{mark}"{number}"></span>'
        changes = (n for n in range(1, len(text)) if styles[n] != styles[n - 1])
        parts = []
        for start, end in pairwise(
            sorted({0, len(text), *breaks, *(changes if paragraph.stretches else ())})
        ):
            opening, closing = _TAGS.get(styles[start], ("", ""))
            words = escape(text[start:end])
            parts += [breaks.get(start, ""), opening, words.replace("\n", "<br/>"), closing]
        return "".join(parts)


def _styles(text: str, stretches: list[Stretch]) -> list[str]:
    """The style of each character. A space between two words has the style that they share."""
    styles = [""] * len(text)
    before = 0, ""
    for start, end, style in sorted(stretches):
        if style in _TAGS:
            start = before[0] if style == before[1] and text[before[0] : start].isspace() else start
            before = end, style
            styles[start:end] = [style] * len(styles[start:end])
    return styles
