"""Phrases that commands, screens and messages share."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """`1 file`, or `1,200 files`."""
    return f"{number:,} {noun if number == 1 else plural or f'{noun}s'}"
