"""After a change that is meant, look at the report and run pytest with --snapshot-update."""

import pytest

from proofer.screens import preferences
from proofer.screens.app import ProoferApp
from proofer.screens.review.screen import ReviewScreen


@pytest.mark.parametrize(
    ("theme", "size", "keys"),
    [
        pytest.param("ink", (80, 24), ["enter"], id="after-a-decision"),
        pytest.param("paper", (110, 30), ["n", "t", *"see the scan"], id="writing-a-note-light"),
        pytest.param("ink", (80, 24), ["C", "enter", "space"], id="concordance"),
    ],
)
def test_looks(snap_compare, project, theme, size, keys):
    preferences.remember("theme", theme)
    assert snap_compare(ProoferApp(ReviewScreen(project)), press=keys, terminal_size=size)
