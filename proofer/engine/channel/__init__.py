"""How an OCR engine misreads print: its confusions, their costs, and learning them from a book."""
