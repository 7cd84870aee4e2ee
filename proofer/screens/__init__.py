"""The Textual app: thin screens and widgets over a project."""

import os

# Textual reads this on import. At its default of 60, a key waits up to 17 ms to be painted.
os.environ.setdefault("TEXTUAL_FPS", "1000")
