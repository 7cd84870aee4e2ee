"""Running the app over a project."""

import gc
import sys

from proofer.project import Project
from proofer.screens import preferences
from proofer.screens.base import BaseApp
from proofer.screens.review import ReviewScreen


def review(project: Project) -> int:
    """Proofread until the person quits. Returns the exit status."""
    screen = ReviewScreen(project)
    preferences.remember_project(project.store)
    # Neither a full collection over the book nor a loading thread may hold up a key.
    gc.freeze()
    gc.set_threshold(2000, 1, 100)
    sys.setswitchinterval(0.001)
    app = BaseApp(screen)
    app.run()
    screen.leave()
    return app.return_code or 0
