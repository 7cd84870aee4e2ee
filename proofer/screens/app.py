"""Running the app over a project."""

import gc
import sys

from proofer.project import Project
from proofer.screens import preferences
from proofer.screens.base import BaseApp
from proofer.screens.review import ReviewScreen


def prepared(project: Project) -> BaseApp:
    """The app, with all that can be done before it takes over the terminal."""
    app = BaseApp(ReviewScreen(project))
    preferences.remember_project(project.store)
    project.next()
    # Neither a collection nor a loading thread may hold up a key. What exists by now stays for
    # the whole sitting, so the collector need never look at it.
    gc.freeze()
    gc.set_threshold(10_000, 1, 100)
    sys.setswitchinterval(0.001)
    return app
