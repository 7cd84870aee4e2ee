"""What each span may have been, under a noisy channel. Start reading at `proposals.py`."""
