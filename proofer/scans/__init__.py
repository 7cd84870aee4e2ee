"""Page images: finding them, cutting lines out of them, and having Tesseract read them."""
