"""Textual's footer, less the 50 ms in which it builds itself anew whenever the focus moves."""

from typing import Any

from textual.screen import Screen
from textual.widgets import Footer


class KeptFooter(Footer):
    """A screen has one for its own keys and one for its field's, so each is built about once."""

    def __init__(self) -> None:
        super().__init__(compact=True)
        self._shown: list[str] = []

    def bindings_changed(self, screen: Screen[Any]) -> None:
        shown = [key for key, active in screen.active_bindings.items() if active.binding.show]
        if self.display and shown != self._shown:
            self._shown = shown
            super().bindings_changed(screen)
