"""Compiling word lists into automata. Start reading at `recipes.py`."""
