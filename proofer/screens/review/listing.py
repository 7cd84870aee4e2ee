"""The commands that open a list, or another screen over the project."""

from collections.abc import Callable, Sequence
from functools import partial

from proofer.engine.findings import Confusion
from proofer.project import Hit, Item, concordance, sweep
from proofer.screens.base import BaseScreen, Choice
from proofer.screens.hits.checklist import Checklist
from proofer.screens.hits.concordance import Concordance
from proofer.screens.hits.furniture import FurnitureList
from proofer.screens.lists import Notices
from proofer.screens.menu import choose
from proofer.screens.reports import change
from proofer.screens.review.answers import accepted, on_item
from proofer.screens.review.notices import remarks
from proofer.screens.review.session import ReviewSession
from proofer.screens.text import styled
from proofer.screens.widgets.field import Aids

WHOLE_SWEEP = "All the checks, as the book is read"


class Listing:
    def __init__(self, screen: BaseScreen, session: ReviewSession, aids: Aids) -> None:
        self.screen, self.session, self.aids = screen, session, aids
        self.project = session.project

    def _open(self, screen: BaseScreen) -> None:
        self.screen.app.push_screen(screen)

    def _concordance(self, title: str, hits: Sequence[Hit], teaches: bool = True) -> None:
        self._open(Concordance(self.session, self.aids, title, hits, teaches))

    async def _checklist(self, title: str, find: Callable[..., Sequence[Hit]]) -> None:
        hits = await self.screen.wait_for("Looking", partial(find, self.project))
        self._open(Checklist(self.session, self.aids, title, hits))

    @on_item
    def action_concordance(self, item: Item) -> None:
        text = accepted(item)
        title = change(item.text, text) if text != item.text else item.text
        self._concordance(title, concordance.of_word(self.project, item.text, text))

    @on_item
    def action_confusion(self, item: Item) -> None:
        def of_confusion(confusion: Confusion) -> None:
            self._concordance(str(confusion), concordance.of_confusion(self.project, confusion))

        confusions = dict.fromkeys(each for rival in item.candidates for each in rival.confusions)
        choices: list[Choice] = [
            (str(each), "where proposed", partial(of_confusion, each)) for each in confusions
        ]
        choices += [
            (character, "anywhere", partial(self._ask_replacement, False, character, character))
            for character in dict.fromkeys("".join(item.text.split()))
        ]
        choose(self.screen, "Concordance of", choices)

    def action_replace(self) -> None:
        self.screen.field.ask("Find", partial(self._ask_replacement, False), aids=self.aids)

    def action_replace_pattern(self) -> None:
        done = partial(self._ask_replacement, True)
        self.screen.field.ask("Find by regular expression", done, aids=self.aids)

    def _ask_replacement(self, regex: bool, pattern: str, text: str = "") -> None:
        async def done(replacement: str) -> None:
            find = partial(concordance.find, self.project, pattern, replacement, regex=regex)
            hits = await self.screen.wait_for("Searching", find)
            self._concordance(change(pattern, replacement), hits, teaches=False)

        if pattern:
            self.screen.field.ask(f"Replace {pattern} with", done, text, aids=self.aids)

    async def action_automatic(self) -> None:
        await self._checklist("Automatic edits, least certain first", concordance.automatic)

    async def action_set_aside(self) -> None:
        await self._checklist("Deferred, noted and illegible", concordance.set_aside)

    def sweeps(self, prefix: str = "") -> list[Choice]:
        return [
            (prefix + title, "", partial(self._checklist, title, find))
            for title, find in {WHOLE_SWEEP: sweep.everything, **sweep.SWEEPS}.items()
        ]

    def action_sweep(self) -> None:
        choose(self.screen, "Closing sweep", self.sweeps())

    def action_furniture(self) -> None:
        self._open(FurnitureList(self.session, self.aids))

    def action_changes_by(self) -> str:
        def of(name: str) -> Choice:
            find = partial(concordance.changes_by, author=name)
            return name, "", partial(self._checklist, f"What {name} changed", find)

        if not self.project.authors:
            return "Nobody has changed anything yet."
        choose(self.screen, "Whose changes?", [of(name) for name in self.project.authors])
        return ""

    def action_notices(self) -> None:
        lines = [styled(notice) for notice in remarks(self.project)]
        self._open(Notices("What was read, and what was left out", lines))

    def action_misfits(self) -> None:
        lines = [
            styled(f"{each.name}: {each.before}", (change(each.original, each.text), "bold"))
            + styled(each.after)
            for each in self.project.misfits()
        ]
        self._open(Notices("Decisions that no longer fit their page", lines))

    def action_failures(self) -> None:
        lines = [styled(str(error)) for _, error in self.project.failures]
        self._open(Notices("Pages that could not be read", lines))

    def action_progress(self) -> str:
        from proofer.screens.progress import ProgressScreen

        if not self.project.ready:
            return "There are no figures until the engine has read the book."
        self._open(ProgressScreen(self.project, self.aids))
        return ""

    def action_tune(self) -> None:
        from proofer.screens.tuning import TuningScreen

        self._open(TuningScreen(self.project))

    def action_label(self) -> None:
        from proofer.screens.labelling import LabellingScreen

        self._open(LabellingScreen(self.project))
