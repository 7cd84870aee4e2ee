"""The review screen: `reading.py` and `deciding.py`, and the doors to lists and exports."""

from functools import partial

from proofer.engine.findings import Confusion
from proofer.project import Item, Outcome, concordance, exports, sweep
from proofer.screens import review_keys
from proofer.screens.base import Choice
from proofer.screens.deciding import DecidingScreen, on_item, proposal
from proofer.screens.desk import change
from proofer.screens.field import typed_path
from proofer.screens.hits import Checklist, Concordance
from proofer.screens.lists import Notices
from proofer.screens.text import safe, styled
from proofer.wording import counted


class ReviewScreen(DecidingScreen):
    SECTION = "review"
    KEYS = review_keys.KEYS

    def on_mount(self) -> None:
        if failures := self.project.failures:
            self.say(f"{counted(len(failures), 'page')} could not be read: {failures[0][1]}")
        elif misfits := self.project.misfits():
            lost = counted(len(misfits), "decision")
            self.say(f"{lost} no longer fit. {self.key_for('palette')}, then “fit”, lists them.")

    @on_item
    def action_concordance(self, item: Item) -> None:
        text = proposal(item)
        hits = concordance.of_word(self.project, item.text, text)
        self.app.push_screen(Concordance(self.desk, change(item.text, text).plain, hits))

    @on_item
    def action_confusion(self, item: Item) -> None:
        def of_confusion(confusion: Confusion) -> None:
            hits = concordance.of_confusion(self.project, confusion)
            self.app.push_screen(Concordance(self.desk, str(confusion), hits))

        confusions = dict.fromkeys(each for rival in item.candidates for each in rival.confusions)
        choices: list[Choice] = [
            (str(each), "where proposed", partial(of_confusion, each)) for each in confusions
        ]
        choices += [
            (character, "anywhere", partial(self._ask_replacement, False, character, character))
            for character in dict.fromkeys("".join(item.text.split()))
        ]
        self.choose("Concordance of", choices)

    def action_replace(self) -> None:
        self.ask("Find", partial(self._ask_replacement, False), aids=self.desk.aids)

    def action_replace_pattern(self) -> None:
        done = partial(self._ask_replacement, True)
        self.ask("Find by regular expression", done, aids=self.desk.aids)

    def _ask_replacement(self, regex: bool, pattern: str, text: str = "") -> None:
        def done(replacement: str) -> None:
            hits = concordance.find(self.project, pattern, replacement, regex=regex)
            title = change(pattern, replacement).plain
            self.app.push_screen(Concordance(self.desk, title, hits, teaches=False))

        if pattern:
            self.ask(f"Replace {pattern} with", done, text, aids=self.desk.aids)

    def action_automatic(self) -> None:
        hits = concordance.automatic(self.project)
        self.app.push_screen(Checklist(self.desk, "Automatic edits, least certain first", hits))

    def action_set_aside(self) -> None:
        hits = concordance.set_aside(self.project)
        self.app.push_screen(Checklist(self.desk, "Deferred, noted and illegible", hits))

    def _sweeps(self, prefix: str = "") -> list[Choice]:
        def open_list(title: str) -> None:
            self.app.push_screen(Checklist(self.desk, title, sweep.SWEEPS[title](self.project)))

        return [(prefix + title, "", partial(open_list, title)) for title in sweep.SWEEPS]

    def action_sweep(self) -> None:
        self.choose("Closing sweep", self._sweeps())

    def action_progress(self) -> None:
        from proofer.screens.progress import ProgressScreen

        if not self.project.ready:
            self.say("There are no figures until the engine has read the book.")
            return
        self.app.push_screen(ProgressScreen(self.desk))

    def action_misfits(self) -> None:
        rows = [
            styled(f"{each.name}: {each.before}", change(each.original, each.text), each.after)
            for each in self.project.misfits()
        ]
        self.app.push_screen(Notices("Decisions that no longer fit their page", rows))

    def action_failures(self) -> None:
        rows = [styled(str(error)) for _, error in self.project.failures]
        self.app.push_screen(Notices("Pages that could not be read", rows))

    def _export(self, kind: str, folder: str) -> None:
        exported = self.project.export(typed_path(folder), kind)
        self.report(f"Wrote {counted(len(exported.files), 'file')} to {folder}", Outcome())
        for _, error in exported.failures[:3]:
            self.complain(error)
        for notice in exported.notices[:3]:
            self.notify(safe(notice), markup=False, timeout=12)

    def action_export(self) -> None:
        self._export("text", str(exports.default_folder(self.project)))

    def _exports(self, prefix: str = "") -> list[Choice]:
        def ask_folder(kind: str) -> None:
            folder = exports.default_folder(self.project)
            folder = folder if kind == "text" else folder.with_suffix(f".{kind}")
            self.ask("Export to the folder", partial(self._export, kind), str(folder))

        return [
            (prefix + description, "", partial(ask_folder, kind))
            for kind, description in exports.KINDS.items()
        ]

    def action_export_as(self) -> None:
        self.choose("Export", self._exports())

    def palette(self) -> list[Choice]:
        return [*super().palette(), *self._sweeps("Sweep: "), *self._exports("Export: ")]

    def action_toggle_scan(self) -> None:
        if self.scan:
            self.scan.display = not self.scan.display
            self.show_scan(self.place)
        else:
            self.action_open_scan()

    def action_tune(self) -> None:
        from proofer.screens.tuning import TuningScreen

        self.app.push_screen(TuningScreen(self.project))

    def action_label(self) -> None:
        from proofer.screens.labelling import LabellingScreen

        self.app.push_screen(LabellingScreen(self.project))
