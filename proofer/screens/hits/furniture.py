"""The running heads, page numbers and the like, which prose and e-books leave out."""

from textual.content import Content

from proofer.project import Hit, Outcome, concordance
from proofer.screens.hits.base import SHARED_KEYS, HitList
from proofer.screens.keys import UNDOING, Command
from proofer.screens.reports import History, Report
from proofer.screens.review.answers import BY_HAND
from proofer.screens.review.session import ReviewSession
from proofer.screens.text import MUTED, spread, styled
from proofer.screens.widgets.field import Aids


class FurnitureList(HitList):
    SECTION = "furniture"
    KEYS = (
        Command(
            "toggle_line", "space", "Take the line for text, or for furniture again", "text or not"
        ),
        *UNDOING,
        *SHARED_KEYS,
    )

    def __init__(self, session: ReviewSession, aids: Aids) -> None:
        hits = concordance.furniture(session.project)
        super().__init__(session, aids, "Page furniture", hits)
        self.kinds = {hit.span: hit.reason for hit in hits}
        self.parts = *self.parts, History(self.project, self._follow)

    def row(self, index: int, width: int) -> Content:
        hit = self.hits[index]
        kind = self.kinds.get(hit.span)
        box = ("[x] ", "bold $success") if kind else ("[ ] ", MUTED)
        return spread(styled(box, hit.text), styled((kind or "text", MUTED)), min(width, 100))

    def describe(self, hit: Hit) -> str:
        return "Ticked lines are left out of prose and e-books, and not asked about."

    def action_toggle_line(self) -> Report | None:
        if not (hit := self.hit):
            return None
        kind = "" if self.kinds.get(hit.span) else hit.reason or BY_HAND
        self._follow(outcome := self.project.mark_furniture({hit.span: kind}))
        self.action_down()
        return Report(f"Taken for {kind or 'text'}: {hit.text}", outcome)

    def _follow(self, outcome: Outcome) -> None:
        self.kinds = {hit.span: hit.reason for hit in concordance.furniture(self.project)}
        self.rows.refresh()
