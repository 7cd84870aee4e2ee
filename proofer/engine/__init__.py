"""Finds and ranks corrections. Knows no screen, database or file format."""
