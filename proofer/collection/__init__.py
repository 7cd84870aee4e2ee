"""Correcting and rewriting trees of files, unattended. Start reading at `correcting.py`."""
