"""TEI: the running text, with each word's class from `hi` and other rendition attributes."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from proofer.document import Document, Edit, Page, Word, apply_edits
from proofer.errors import ProoferError
from proofer.formats.layout import WORD, font_name
from proofer.formats.patching.patches import indent_start, sibling_tag, text_patches
from proofer.formats.patching.tree import Element, Text, parse

# What parts an element from the text around it. Each gap is stronger than the one before.
GAPS = ("", " ", "\n", "\n\n")
PARTED_BY = {
    **dict.fromkeys(["cell", "note", "space"], " "),
    **dict.fromkeys(["fw", "l", "row"], "\n"),
    **dict.fromkeys(["ab", "byline", "div", "docImprint", "entry", "entryFree", "head"], "\n\n"),
    **dict.fromkeys(["item", "lg", "p", "text", "titlePage", "titlePart"], "\n\n"),
}
# Of a `choice`, the reading is what was printed, with the editor's corrections of misprints.
PREFERRED = ("corr", "orig", "abbr")
# The single letters are those of the Deutsches Textarchiv.
STYLES = {
    "bold": r"b|(?:simple:)?bold|font-weight:(?:bold|[6-9]00)",
    "italic": r"i|it|(?:simple:)?italics?|font-style:(?:italic|oblique)",
    "small_caps": r"k|sc|(?:simple:|font-variant:)?small[-_]?caps",
    "spaced": r"g|spaced|(?:simple:)?letter-?spac(?:e|ed|ing)|letter-spacing:[0.]*[1-9].*",
}
FACES = {"aq": "antiqua", "antiqua": "antiqua", "fr": "fraktur", "fraktur": "fraktur"}
_RUN = re.compile(r"([ \t\r\n]+)|[^ \t\r\n]+")
_NEW_LINE = "\ufdd0"  # a noncharacter, which holds a line break's place while text is escaped


class _Style(NamedTuple):
    flags: frozenset[str] = frozenset()
    face: str | None = None


class _Run(NamedTuple):
    """Letters that follow each other in the file as in the text."""

    start: int
    node: Text
    node_start: int
    font: str


@dataclass
class _Gap:
    """The white space and the markup between two words."""

    text: str = ""
    spaces: list[tuple[Text, Edit]] = field(default_factory=list)  # as the edits that delete them
    line_breaks: list[Element] = field(default_factory=list)
    structural: bool = False
    joins: bool = False

    def widen(self, text: str) -> None:
        self.text = max(self.text, text, key=GAPS.index)


class _Reading:
    def __init__(self, content: str) -> None:
        self.root = parse(content)
        self.runs: list[_Run] = []
        self.gaps: dict[int, _Gap] = {}
        self.page_starts = [0]
        self._declared = {
            f"#{rendition.get('xml:id')}": rendition.text
            for header in self.root.findall("teiHeader")
            for rendition in header.iter("rendition")
        }
        self._styles: dict[tuple[_Style, str], _Style] = {}
        self._parts: list[str] = []
        self._length = 0
        self._gap = _Gap()
        self._page_turns = False
        for text in self.root.findall("text"):
            self._walk(text, _Style())
        self.gaps[self._length] = _Gap("\n", structural=True)
        self.text = "".join(self._parts) + "\n" * bool(self._parts)

    def _walk(self, element: Element, style: _Style) -> None:
        self._part(element)
        style = self._restyled(style, element)
        children: Sequence[Element | Text] = element.children
        if element.name == "choice":
            children = (element.findall(*PREFERRED) or element.elements)[:1]
        for child in children:
            if isinstance(child, Text):
                self._add(child, style)
            elif child.name not in ("lb", "pb", "cb"):
                self._walk(child, style)
            else:
                self._page_turns |= child.name == "pb"
                self._gap.joins |= child.get("break") == "no"
                if child.name == "lb":
                    self._gap.line_breaks.append(child)
                    self._gap.widen("\n")
        self._part(element)

    def _part(self, element: Element) -> None:
        if element.name in PARTED_BY:
            self._gap.widen(PARTED_BY[element.name])
            self._gap.structural = True

    def _restyled(self, style: _Style, element: Element) -> _Style:
        pointers = (self._declared.get(name, name) for name in element.get("rendition").split())
        description = " ".join([*pointers, element.get("rend"), element.get("style")])
        if (style, description) not in self._styles:
            words = re.findall(r"[^\s;,#]+", re.sub(r"\s*:\s*", ":", description.lower()))
            flags = {name for name in STYLES for word in words if re.fullmatch(STYLES[name], word)}
            face = next((FACES[word] for word in words if word in FACES), style.face)
            self._styles[style, description] = _Style(style.flags | flags, face)
        return self._styles[style, description]

    def _add(self, node: Text, style: _Style) -> None:
        font = font_name(**dict.fromkeys(style.flags, True), name=style.face)
        for found in _RUN.finditer(node.value):
            if found[1]:
                self._gap.widen(" ")
                self._gap.spaces.append((node, Edit(*found.span(), "")))
                continue
            gap, self._gap = self._gap, _Gap()
            if gap.text and self._length and (gap.structural or not gap.joins):
                self.gaps[self._length] = gap
                self._append(gap.text)
            if self._page_turns and self._length:
                self.page_starts.append(self._length)
            self._page_turns = False
            self.runs.append(_Run(self._length, node, found.start(), font))
            self._append(found[0])

    def _append(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)

    def words(self) -> Iterator[Word]:
        """A word in several styles takes that of most of its letters, so not of its comma."""
        index = 0
        for word in WORD.finditer(self.text):
            first = index
            while index < len(self.runs) and self.runs[index].start < word.end():
                index += 1
            runs = self.runs[first:index]
            font = runs[0].font
            if len(runs) > 1:
                letters: Counter[str] = Counter()
                ends = [*(run.start for run in runs[1:]), word.end()]
                for run, end in zip(runs, ends, strict=True):
                    letters[run.font] += sum(map(str.isalpha, self.text[run.start : end]))
                font = letters.most_common(1)[0][0]
            yield Word(*word.span(), font=font)

    def place(self, offset: int) -> tuple[Text, int]:
        """Where a letter of the text stands in the file."""
        run = self.runs[bisect_right(self.runs, offset, key=lambda run: run.start) - 1]
        return run.node, run.node_start + offset - run.start


def read(document: Document) -> Document:
    reading = _Reading(document.text)
    pages = (Page(*ends) for ends in pairwise([*reading.page_starts, len(reading.text)]))
    return replace(document, text=reading.text, pages=tuple(pages), words=tuple(reading.words()))


def write(document: Document, content: str, edits: Sequence[Edit]) -> str:
    """Changes single letters, so that each stays inside the markup that it had."""
    reading = _Reading(content)
    text = reading.text
    if not text:
        raise ProoferError(f"{document.path} has no text to change. Undo that edit.")
    changes: defaultdict[Text, list[Edit]] = defaultdict(list)
    patches = []
    for start, end, letters in _letter_edits(text, edits):
        letters = letters.replace("\n", _NEW_LINE)
        if start < end and text[start] not in " \n":
            node, at = reading.place(start)
            changes[node].append(Edit(at, at + 1, letters))
            continue
        if start < end:
            gap = reading.gaps.get(start)
            if gap is None or gap.structural:
                raise ProoferError(
                    f"{document.path}: an edit joins two elements after "
                    f"“{text[max(start - 20, 0) : start]}”. Undo it, and join them in the XML."
                )
            patches += [Edit(element.start, element.end, "") for element in gap.line_breaks]
            for node, deletion in gap.spaces:
                changes[node].append(deletion)
        if letters:
            if start == end < len(text) and text[start] not in " \n" and _follows_gap(text, start):
                node, at = reading.place(start)
            else:
                node, at = reading.place(indent_start(text, start) - 1)
                at += 1
            changes[node].append(Edit(at, at, letters))
    line_break = f"<{sibling_tag(reading.root, 'lb')}/>"
    for node, own in changes.items():
        for patch in text_patches(content, node, _in_order(own)):
            patches.append(patch._replace(text=patch.text.replace(_NEW_LINE, line_break)))
    return apply_edits(content, patches)


def _follows_gap(text: str, offset: int) -> bool:
    return not offset or text[offset - 1] in " \n"


def _letter_edits(text: str, edits: Sequence[Edit]) -> Iterator[Edit]:
    """Edits that each insert, replace or delete one letter."""
    for edit in edits:
        old = text[edit.start : edit.end]
        for step in Levenshtein.editops(old, edit.text):
            at = edit.start + step.src_pos
            new = "" if step.tag == "delete" else edit.text[step.dest_pos]
            yield Edit(at, at + (step.tag != "insert"), new)


def _in_order(edits: Sequence[Edit]) -> list[Edit]:
    """Insertions at one point become one, since sorting them would mix them up."""
    texts: defaultdict[tuple[int, int], str] = defaultdict(str)
    for start, end, text in edits:
        texts[start, end] += text
    return [Edit(*span, text) for span, text in texts.items()]
