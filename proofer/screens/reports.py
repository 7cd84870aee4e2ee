"""What the screens say of a step that was taken, or taken back."""

import re
from collections.abc import Callable
from typing import NamedTuple

from proofer.project import Outcome, Project
from proofer.project.events import Kind
from proofer.wording import counted

_STEPS: dict[str, str] = {
    Kind.READ: "marking as read",
    Kind.DEFERRAL: "deferring a word",
    Kind.SAMPLE: "checking a random passage",
    Kind.FURNITURE: "taking a line for page furniture, or for text",
    Kind.NOTE: "a note",
    Kind.TUNING: "a change of the precision or the weights",
}


class Report(NamedTuple):
    """A command returns one if it did something, and a plain sentence if it could not."""

    done: str
    outcome: Outcome = Outcome()


def shown(text: str) -> str:
    """A word, or the marks between two, with the spaces at its ends made visible."""
    return re.sub("^ +| +$", lambda match: "␣" * len(match[0]), text)


def change(old: str, new: str) -> str:
    old, new = shown(old), shown(new)
    if old == new:
        return f"Kept {old}" if old else "Nothing is missing"
    return f"{old or '(nothing)'} → {new or '(nothing)'}"


class History:
    """The part of a screen that undoes and redoes. It lets the screen `follow` each step."""

    def __init__(self, project: Project, follow: Callable[[Outcome], None]) -> None:
        self.project, self.follow = project, follow

    def action_undo(self) -> Report | str:
        return self._report("Undone", self.project.undo()) or "There is nothing to undo."

    def action_redo(self) -> Report | str:
        return self._report("Redone", self.project.redo()) or "There is nothing to redo."

    def _report(self, done: str, outcome: Outcome | None) -> Report | None:
        if outcome is None:
            return None
        self.follow(outcome)
        return Report(f"{done}: {_step(outcome)}", outcome)


def _step(outcome: Outcome) -> str:
    if outcome.kind in _STEPS or not outcome.changes:
        return _STEPS.get(outcome.kind, outcome.kind)
    _, before, after = outcome.changes[0]
    others = len(outcome.changes) - 1
    first = f"keeping {shown(before)}" if before == after else change(before, after)
    return f"{first}, and {counted(others, 'more place')}" if others else first
