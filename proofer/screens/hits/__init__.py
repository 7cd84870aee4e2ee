"""Lists of places in their context."""
