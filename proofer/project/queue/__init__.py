"""Where a person goes next: the order of the questions, and the words between them."""
