"""What text is likely: models of the letters in a word, and of the words in a sentence."""
