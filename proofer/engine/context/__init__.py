"""Reading candidates among their neighbours. Start reading at `decoder.py`."""
