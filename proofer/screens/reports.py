"""What the screens say of a step that was taken, or taken back."""

from typing import NamedTuple

from proofer.project import Outcome
from proofer.wording import counted

_STEPS = {
    "read": "marking as read",
    "deferral": "deferring a word",
    "note": "a note",
    "tuning": "a change of the precision or the weights",
}


class Report(NamedTuple):
    """A command returns one if it did something, and a plain sentence if it could not."""

    done: str
    outcome: Outcome = Outcome()


def change(old: str, new: str) -> str:
    return f"Kept {old}" if old == new else f"{old or '(nothing)'} → {new or '(nothing)'}"


def undone(outcome: Outcome | None) -> Report | str:
    return Report(f"Undone: {_step(outcome)}", outcome) if outcome else "There is nothing to undo."


def redone(outcome: Outcome | None) -> Report | str:
    return Report(f"Redone: {_step(outcome)}", outcome) if outcome else "There is nothing to redo."


def _step(outcome: Outcome) -> str:
    if outcome.kind in _STEPS or not outcome.changes:
        return _STEPS.get(outcome.kind, outcome.kind)
    _, before, after = outcome.changes[0]
    others = len(outcome.changes) - 1
    first = f"keeping {before}" if before == after else change(before, after)
    return f"{first}, and {counted(others, 'more place')}" if others else first
