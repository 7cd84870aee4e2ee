"""The user's own dictionaries: reading, keeping, measuring, exporting and crawling them."""
