"""Reading the scans again. Start at `book.py`, which has each page read by `page.py`."""
