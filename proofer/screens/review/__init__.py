"""Reviewing a book. `session.py` and `answers.py` need no screen; `screen.py` shows them."""
