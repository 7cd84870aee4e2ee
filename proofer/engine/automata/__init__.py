"""Minimal automata, and the searches and rewriting built on them."""
