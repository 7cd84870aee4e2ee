"""The store, and what it holds: the sources, the log, and the ledger that the log adds up to."""
