"""From files and folders to books, and back. Start reading at `listing.py`."""
