"""One module for each format that OCR engines write."""
