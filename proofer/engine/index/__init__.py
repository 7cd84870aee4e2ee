"""One book made ready for the engine. Start reading at `book.py`."""
