"""Two servers on loopback: the page that follows the cursor, and the whole app."""
