"""A plot that takes no keys, and gives way in a window too small for its axes."""

from textual_plot import PlotWidget


class Plot(PlotWidget, can_focus=False):
    def __init__(self) -> None:
        super().__init__(allow_pan_and_zoom=False)
