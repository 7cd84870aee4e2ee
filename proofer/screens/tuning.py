"""Figure 2 of the OCoRrect report: move the threshold or a weight, and see what follows."""

import re

import numpy as np
from textual.app import ComposeResult
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual_plot import HiResMode

from proofer.engine.findings import SCORES
from proofer.project import Project
from proofer.screens.keys import Command
from proofer.screens.lists import ListScreen
from proofer.screens.text import KEY, MUTED, bar, in_context, spread, styled
from proofer.screens.widgets.plot import Plot
from proofer.screens.widgets.rows import Lines, Rows
from proofer.wording import counted
from proofer.workbench.measures import percentage
from proofer.workbench.trial import REASONS, THRESHOLDS, Ranking, Setting, Verdict
from proofer.workbench.tuning import HEAVIEST, Tuner, on_decisions

THRESHOLD = "threshold"
WEIGHT_STEP = 0.05
ROWS: tuple[str | Verdict | None, ...] = (THRESHOLD, *SCORES, None, Verdict.CORRECTED, *REASONS)
ADVICE = {
    THRESHOLD: "Higher asks about more words, and more of the automatic edits are exactly right.",
    "similarity": "How few letters the candidate changes.",
    "frequency": "How common the candidate is.",
    "confusion": "How likely the OCR is to misread the candidate in this way.",
    "context": "How well the candidate fits its neighbours.",
    "second": "Whether a second OCR engine read the candidate.",
}


class TuningScreen(ListScreen[Rows]):
    SECTION = "tuning"
    KEYS = (
        Command("lower", "left -", "Lower the threshold or the weight", "less"),
        Command("raise", "right + =", "Raise the threshold or the weight", "more"),
        Command("lower_far", "shift+left", "Lower it by five steps"),
        Command("raise_far", "shift+right", "Raise it by five steps"),
        Command("open", "enter", "List the words of this class", "list"),
        Command("optimum", "o", "Find the setting that leaves the fewest errors", "best"),
        Command("safe_optimum", "h", "Find the best setting with at most 2% harm", "harmless"),
        Command("save", "s ctrl+s", "Save the setting", "save"),
        Command("reset", "r", "Go back to the saved setting"),
    )
    DEFAULT_CSS = """
    TuningScreen > #figures { height: 3; padding: 0 2; background: $surface; }
    TuningScreen > Horizontal { height: 1fr; margin-top: 1; }
    TuningScreen Rows { width: 49; }
    TuningScreen #caption { height: 1; text-align: center; }
    TuningScreen Plot { height: 1fr; margin-right: 1; }
    """

    def __init__(self, source: Tuner | Project) -> None:
        super().__init__(Rows(self.row, len(ROWS), self.moved))
        self.tuner = source if isinstance(source, Tuner) else on_decisions(source)
        self.trial = self.tuner.trial
        self.figures = Lines(self._figures, "figures")
        self.plot = Plot()
        self.warned: Setting | None = None
        self._judge(self.tuner.saved)
        self.saved_counts = self.counts

    def body(self) -> ComposeResult:
        caption = Lines(lambda _: [styled(("errors left, by threshold", MUTED))], "caption")
        yield self.figures
        yield Horizontal(self.rows, Vertical(caption, self.plot))

    def on_mount(self) -> None:
        self.plot.margin_left, self.plot.margin_top, self.plot.margin_bottom = 7, 1, 2
        self.plot.set_xticks([0, 0.5, 1])
        self.call_after_refresh(self._show)
        self.moved()

    def _judge(self, setting: Setting) -> None:
        self.setting = setting
        self.ranking = self.trial.rank(self.tuner.scoring(setting.weights))
        self.verdicts = self.trial.verdicts(self.ranking, setting.threshold)
        self.counts = self.trial.counts(self.verdicts)
        self.curve = self.trial.curve(self.ranking)
        self.left = self.trial.errors_left(self.ranking, setting.threshold)

    def _try(self, setting: Setting) -> None:
        self._judge(setting)
        self._show()

    def _show(self) -> None:
        state = "" if self.setting == self.tuner.saved else "not saved"
        self.set_heading("Tuning", self.tuner.title, state)
        self.figures.refresh()
        self.rows.refresh()
        theme = self.app.current_theme
        self.plot.clear()
        errors = self.curve.errors
        self.plot.plot(THRESHOLDS, errors, line_style=theme.primary, hires_mode=HiResMode.BRAILLE)
        here = f"bold {theme.accent}"
        self.plot.scatter([self.setting.threshold], [self.left], marker="●", marker_style=here)
        self.plot.set_xlimits(0, 1)
        self.plot.set_ylimits(max(0, errors.min() * 0.9 - 1), errors.max() * 1.02 + 1)

    def _figures(self, width: int) -> list[Content]:
        before, words = self.trial.errors_before, self.trial.words
        damaged = self.counts[Verdict.INFELICITOUS_CORRECTION]
        changed = sum(count for verdict, count in self.counts.items() if verdict.is_change)
        figures = {
            "Word errors": (
                f"{before:,} → {self.left:,}",
                f"cut {percentage(before - self.left, before):.1f}%",
            ),
            "Error rate": (
                f"{percentage(before, words):.2f}% → {percentage(self.left, words):.2f}%",
                f"of {counted(words, 'word')}",
            ),
            "Changes": (
                f"{changed:,}",
                f"{percentage(self.counts[Verdict.CORRECTED], changed):.1f}% exactly right, "
                f"harm {percentage(damaged, changed):.1f}%",
            ),
        }
        return [
            styled((f"{name:<13}", MUTED), (f"{value:<20}", "bold"), remark)
            for name, (value, remark) in figures.items()
        ]

    def row(self, index: int, width: int) -> Content:
        entry = ROWS[index]
        if entry is None:
            return Content()
        if isinstance(entry, Verdict):
            change = self.counts[entry] - self.saved_counts[entry]
            since = (f"{change:>+5}" if change else " " * 5, MUTED)
            label = entry.label.replace(" and below", ", below")
            return spread(styled(label), styled((f"{self.counts[entry]:,}", "bold"), since), width)
        if entry == THRESHOLD:
            share, value = self.setting.threshold, f"{self.setting.threshold:.2f}"
        else:
            weight = self.setting.weights[entry]
            share, value = (1 + weight / HEAVIEST) / 2, f"{weight:+.2f}"
        slider = styled(f"{entry:<11}", bar(share, width - 22))
        return spread(slider, styled((value, "bold"), " " * 5), width)

    def can_rest_on(self, index: int) -> bool:
        return ROWS[index] is not None

    def moved(self) -> None:
        entry = ROWS[self.index]
        advice = entry.meaning if isinstance(entry, Verdict) else ADVICE.get(entry or "", "")
        self.say(styled((advice, MUTED)))

    def _move(self, steps: int) -> None:
        """On a class, the keys move the threshold, so that its count can be watched."""
        entry, (threshold, weights) = ROWS[self.index], self.setting
        if isinstance(entry, str) and entry != THRESHOLD:
            weight = min(HEAVIEST, max(-HEAVIEST, weights[entry] + steps * WEIGHT_STEP))
            weights = {**weights, entry: round(weight, 2) + 0.0}
        else:
            threshold = min(1.0, max(0.01, round(threshold + steps / 100, 2)))
        self._try(Setting(threshold, weights))
        self.moved()

    def action_lower(self) -> None:
        self._move(-1)

    def action_raise(self) -> None:
        self._move(1)

    def action_lower_far(self) -> None:
        self._move(-5)

    def action_raise_far(self) -> None:
        self._move(5)

    def action_optimum(self, safe: bool = False) -> None:
        self._try(self.tuner.optimum(self.setting.weights, safe))
        self.say(f"The best setting found for this text. Press {self.key_for('save')} to save it.")

    def action_safe_optimum(self) -> None:
        self.action_optimum(safe=True)

    def action_reset(self) -> None:
        self._try(self.tuner.saved)

    def action_save(self) -> None:
        place = self.tuner.save(self.setting)
        self.saved_counts = self.counts
        self._show()
        self.say(f"Saved in {place}")

    async def action_back(self) -> None:
        if self.setting in (self.tuner.saved, self.warned):
            await self.app.action_back()
            return
        self.warned = self.setting
        save, back = self.key_for("save"), self.key_for("back")
        self.say(f"This setting is not saved. Pressing {save} saves it; {back} again leaves it.")

    def chosen(self) -> None:
        self.action_open()

    def action_open(self) -> None:
        verdict = ROWS[self.index]
        if not isinstance(verdict, Verdict):
            self.say("Move down to a class to list its words.")
            return
        cases = np.flatnonzero(self.verdicts == verdict)
        cases = cases[np.argsort(-self.ranking.score[cases], kind="stable")]
        self.app.push_screen(ClassScreen(self.tuner, verdict, cases.tolist(), self.ranking))


class ClassScreen(ListScreen[Rows]):
    """A concordance of the words with one verdict, the engine's surest first."""

    DEFAULT_CSS = "ClassScreen > Lines { height: 3; padding: 0 2; background: $surface; }"

    def __init__(self, tuner: Tuner, verdict: Verdict, cases: list[int], ranking: Ranking) -> None:
        self.detail = Lines(self._detail)
        super().__init__(
            Rows(self.row, len(cases), self.detail.refresh, "No word is in this class.")
        )
        self.tuner, self.trial, self.cases, self.ranking = tuner, tuner.trial, cases, ranking
        title = verdict.label[0].upper() + verdict.label[1:]
        self.set_heading(title, verdict.meaning, f"{len(cases):,}")

    def body(self) -> ComposeResult:
        yield from (self.rows, self.detail)

    def _best(self, case: int) -> str:
        best = self.ranking.best[case]
        if best < 0:
            return "no candidate"
        return f"{self.ranking.score[case]:.2f} {_shown(self.trial.options[best].text)}"

    def row(self, index: int, width: int) -> Content:
        case = self.cases[index]
        place = self.trial.places[case]
        record = self.trial.records[place]
        before, after = (re.sub(r"\s+", " ", side) for side in self.tuner.context(place))
        hit = styled((_shown(record.ocr), KEY), (f" [{_shown(record.truth)}]", "$success"))
        return styled(in_context(before, hit, after, width - 21), f" {self._best(case)}")

    def _detail(self, width: int) -> list[Content]:
        if not self.cases:
            return []
        case = self.cases[self.index]
        record = self.trial.records[self.trial.places[case]]
        place = f"   {record.document}, page {record.page}" if record.document else ""
        offered = ", ".join(_shown(option.text) for option in record.options or ()) or "none"
        return [
            styled(("Read        ", MUTED), (_shown(record.ocr), KEY), (place, MUTED)),
            styled(("Truth       ", MUTED), (_shown(record.truth), "$success")),
            styled(("Candidates  ", MUTED), offered),
        ]


def _shown(text: str) -> str:
    return text or "∅"
