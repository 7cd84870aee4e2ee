"""The Textual app: thin screens and widgets over a project."""
