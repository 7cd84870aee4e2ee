"""Proofreading what stands between the words: punctuation, spacing and dropped words."""
