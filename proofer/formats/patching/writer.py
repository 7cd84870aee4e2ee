"""The part of writing back that the formats with coordinates share."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import count, groupby, pairwise

from proofer.document import Document, Edit, apply_edits
from proofer.errors import ProoferError
from proofer.formats.layout import Row, Sheet, assemble
from proofer.formats.patching.patches import indent_start, patched
from proofer.formats.patching.revision import Draft, Piece, Revision

_ID = re.compile(r"""(<[^<>]*?\s(?:ID|id)\s*=\s*["'])([^"']*)""")


class Writer(ABC):
    """Rewrites the rows that changed, and leaves the rest of the file alone."""

    def __init__(
        self, document: Document, content: str, sheets: Sequence[Sheet], edits: Sequence[Edit]
    ) -> None:
        if assemble(document, sheets).text != document.text:
            raise ProoferError(f"{document.path} no longer reads as it did. Open it with --reread.")
        if not document.text:
            raise ProoferError(f"{document.path} has no line to hold new text. Undo that edit.")
        self.content = content
        self.revision = Revision([r for sheet in sheets for r in sheet.rows], document.text, edits)
        self.changed = {row for row in self.revision.rows if self.revision.changed(row)}

    @abstractmethod
    def line(self, draft: Draft) -> str:
        """The markup that takes the place of a row, or of a part of it."""

    def other_patches(self) -> list[Edit]:
        """Changes that lie outside the rows."""
        return []

    def lead(self, start: int) -> int:
        """Where the white space begins that sets the element at `start` apart."""
        return indent_start(self.content, start)

    def indent(self, start: int) -> str:
        return self.content[self.lead(start) : start]

    def line_break(self, row: Row) -> str:
        """The markup between the lines that a row is split into."""
        assert row.span
        return self.indent(row.span[0])

    def write(self) -> str:
        rows = [row for row in self.revision.rows if row in self.changed and row.span]
        patches = self._with_unique_ids([self._row_patch(row) for row in rows])
        return apply_edits(self.content, patches + self.other_patches())

    def _row_patch(self, row: Row) -> Edit:
        assert row.span
        start, end = row.span
        lines = [self.line(draft) for draft in self.revision.drafts_of[row]]
        if not lines:
            return Edit(self.lead(start), end, "")
        return Edit(start, end, self.line_break(row).join(lines))

    def _with_unique_ids(self, patches: list[Edit]) -> list[Edit]:
        """Of an element and its copies, the first keeps the identifier."""
        free = Counter(m[2] for p in patches for m in _ID.finditer(self.content, p.start, p.end))

        def claim(found: re.Match[str]) -> str:
            if found[2] in free and not free[found[2]]:
                return self._renamed(found)
            free[found[2]] = max(0, free[found[2]] - 1)
            return found[0]

        return [patch._replace(text=_ID.sub(claim, patch.text)) for patch in patches]

    def _renamed(self, found: re.Match[str]) -> str:
        name = next(name for n in count(2) if (name := f"{found[2]}_{n}") not in self._ids)
        self._ids.add(name)
        return found[1] + name

    @cached_property
    def _ids(self) -> set[str]:
        return {found[2] for found in _ID.finditer(self.content)}


class WordWriter(Writer):
    """For formats with an element for each word: puts the new words where their cells stood."""

    @abstractmethod
    def word(self, piece: Piece) -> str:
        """The markup of one piece."""

    def gap(self, left: Piece, right: Piece) -> str:
        """The markup between two pieces that stand where one cell stood."""
        return self.indent(left.host.span[0]) if left.host.span else ""

    def line_patches(self, draft: Draft) -> list[Edit]:
        """Changes to a row that lie outside its cells."""
        return []

    def line(self, draft: Draft) -> str:
        assert draft.row.span
        patches = self.line_patches(draft)
        guests = {host: list(group) for host, group in groupby(draft.pieces, lambda p: p.host)}
        before = {right: left for left, right in pairwise(draft.pieces)}
        for cell in draft.row.cells:
            if not cell.span:
                continue
            start, end = cell.span
            opens_line = cell is draft.pieces[0].host
            if cell is not draft.row.cells[0] and (opens_line or cell not in guests):
                start = cell.lead
            own = guests.get(cell, [])
            is_parted = cell.glued and own and not (opens_line or own[0].glued)
            gap = self.gap(before[own[0]], own[0]) if is_parted else ""
            patches.append(Edit(start, end, gap + self._words(own)))
        return patched(self.content, *draft.row.span, patches)

    def _words(self, pieces: list[Piece]) -> str:
        words = [
            self.word(piece) if piece.sources else _ID.sub(self._renamed, self.word(piece))
            for piece in pieces
        ]
        gaps = ["", *(self.gap(left, right) for left, right in pairwise(pieces))]
        return "".join(gap + word for gap, word in zip(gaps, words, strict=False))
