"""A dark and a light theme. Flags are `warning`, automatic edits `primary`, decisions `success`."""

from textual.theme import Theme

DARK = Theme(
    name="ink",
    dark=True,
    background="#1b1d23",
    surface="#24272f",
    panel="#31353f",
    foreground="#dedad2",
    primary="#7db4e6",
    secondary="#9297a3",
    accent="#f0b65a",
    warning="#f0b65a",
    success="#94c98b",
    error="#f2857d",
)

LIGHT = Theme(
    name="paper",
    dark=False,
    background="#fbf8f1",
    surface="#f0ebdf",
    panel="#e1dac9",
    foreground="#2a2823",
    primary="#1c5c9c",
    secondary="#69655b",
    accent="#9c4a00",
    warning="#9c4a00",
    success="#2a6e2f",
    error="#b3261e",
)
