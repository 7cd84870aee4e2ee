"""Printed lines run together into paragraphs, across columns, pages and footnotes."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from proofer.document import apply_edits
from proofer.editions.footnotes import split_notes
from proofer.editions.hyphens import Hyphenation
from proofer.editions.lines import Stretch, corrected_pages
from proofer.editions.manuscript import Manuscript
from proofer.editions.sentences import begins_small, ends_in_hyphen, ends_sentence, is_in_capitals
from proofer.editions.setting import Compositor, SetLine, is_just_below
from proofer.progress import Progress

_LONGEST_CAPTION = 300  # characters


@dataclass(eq=False)
class Paragraph:
    """Its text has a line feed only where a printed line must stay a line."""

    role: str  # as in `SetLine`
    last: SetLine
    parts: list[str] = field(default_factory=list)
    length: int = 0
    stretches: list[Stretch] = field(default_factory=list)
    pages: list[tuple[int, str]] = field(default_factory=list)  # where each begins, and its number

    @property
    def text(self) -> str:
        return "".join(self.parts)

    def add(self, line: SetLine, joint: str, pages: list[str], drop_hyphen: bool = False) -> None:
        if drop_hyphen:
            self.parts[-1] = self.parts[-1][:-1]
        margin = " " * line.line.margin if self.role in ("verse", "table") else ""
        start = self.length - drop_hyphen + len(joint) + len(margin)
        self.pages += [(start, number) for number in pages]
        self.stretches += [(start + low, start + high, s) for low, high, s in line.line.stretches]
        self.parts.append(joint + margin + line.text)
        self.length, self.last = start + len(line.text), line


def paragraphs(manuscript: Manuscript, progress: Progress) -> Iterator[Paragraph]:
    """A page's notes come after the paragraph that is running at its foot."""
    texts = map(apply_edits, (each.text for each in manuscript.documents), manuscript.edits)
    hyphenation = Hyphenation(texts, manuscript.language)
    text, notes, compositor = _Flow(hyphenation), _Flow(hyphenation), Compositor()
    numbers: list[str] = []
    for number, lines in corrected_pages(manuscript, progress):
        numbers += filter(None, [number])
        body, foot = split_notes(compositor.set(lines), notes.is_unfinished)
        for line in body:
            if text.add(line, line is body[0], numbers):
                done = text.take_closed()
                yield from done
                yield from notes.take(bool(foot) and notes.is_unfinished) if done else ()
            numbers = []
        for line in foot:
            notes.add(line, line is foot[0], [])
    yield from text.take()
    yield from notes.take()


class _Flow:
    """The paragraphs of the text, or of the notes, that have not been handed on yet."""

    def __init__(self, hyphenation: Hyphenation) -> None:
        self._hyphenation = hyphenation
        self._paragraphs: list[Paragraph] = []
        self._current: Paragraph | None = None
        self._indents = False  # whether the book has been seen to indent its paragraphs

    @property
    def is_unfinished(self) -> bool:
        return self._current is not None and not ends_sentence(self._current.last.text)

    def take(self, all_but: int = 0) -> list[Paragraph]:
        count = max(0, len(self._paragraphs) - all_but)
        taken, self._paragraphs = self._paragraphs[:count], self._paragraphs[count:]
        if self._current in taken:
            self._current = None
        return taken

    def take_closed(self) -> list[Paragraph]:
        """Those that no later line can continue."""
        place = self._interrupted()
        return self.take(1 if place is None else len(self._paragraphs) - place)

    def _interrupted(self) -> int | None:
        """The place of a paragraph that stops within a sentence, with only a caption after it."""
        length = 0
        for place in reversed(range(len(self._paragraphs))):
            paragraph = self._paragraphs[place]
            above = paragraph.last
            is_prose = above.role == "prose" and len(paragraph.parts) > 1 and not above.is_short
            if is_prose and not ends_sentence(above.text) and not is_in_capitals(above.text):
                return place
            if (length := length + paragraph.length) > _LONGEST_CAPTION:
                break
        return None

    def add(self, line: SetLine, opens_page: bool, pages: list[str]) -> bool:
        """Whether the line begins a paragraph."""
        resumes = line.line.opens_block and line.text[0].islower()
        resumes = resumes and (not line.is_short or ends_sentence(line.text))
        if resumes and (place := self._interrupted()) is not None:
            captions = self._paragraphs[place + 1 :]
            pages = [*(number for each in captions for _, number in each.pages), *pages]
            for each in captions:
                each.pages = []
            self._current = self._paragraphs[place]
        paragraph = self._current
        joint = self._joint(paragraph, line, opens_page) if paragraph else None
        if paragraph is None or joint is None:
            self._indents |= line.is_indented and line.role == "prose"
            self._current = Paragraph(line.role, line)
            self._current.add(line, "", pages)
            self._paragraphs.append(self._current)
            return True
        is_broken = joint == " " and ends_in_hyphen(paragraph.last.text)
        if is_broken:
            joint = self._hyphenation.joint(paragraph.last.text, line.text)
        paragraph.add(line, joint, pages, drop_hyphen=is_broken)
        return False

    def _joint(self, paragraph: Paragraph, line: SetLine, opens_page: bool) -> str | None:
        """A space or a line feed, or None if the line begins a new paragraph."""
        above, is_apart = paragraph.last, line.line.opens_block
        runs_on, roles = begins_small(line.text), {above.role, line.role}
        if line.line.is_item:
            return None
        if ends_in_hyphen(above.text) and runs_on and "table" not in roles:
            return " "
        if roles & {"table", "heading"}:
            if len(roles) > 1 or (is_apart and "heading" in roles):
                return " " if runs_on and above.role == "prose" and not above.is_short else None
            return None if is_apart and not opens_page and not line.line.box else "\n"
        if "verse" in roles:
            if above.role == "prose" and runs_on and not above.is_short:
                return " "
            is_close = is_just_below(above.line, line.line)
            continues = not is_apart or is_close or (opens_page and not ends_sentence(above.text))
            return "\n" if continues and (len(roles) == 1 or above.is_short) else None
        if ends_sentence(above.text) and not (runs_on and not above.is_short):
            if above.is_short or line.is_indented:
                return None
            return " " if not is_apart or (opens_page and self._indents) else None
        if runs_on:
            return " "
        if above.is_short:
            return None if is_apart or line.is_indented else "\n"
        if line.is_indented and (is_apart or line.role == "note"):
            return None
        # Across a blank line, a line that stands alone may be a title or a caption.
        are_long = len(paragraph.parts) > 1 and not line.is_short
        return " " if opens_page or are_long or not is_apart else None
