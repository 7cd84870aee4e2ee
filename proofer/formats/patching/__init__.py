"""What the formats share to change a few words of a file and leave every other byte alone."""
