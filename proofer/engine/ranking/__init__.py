"""From evidence to probabilities and findings. Start reading at `caution.py`."""
