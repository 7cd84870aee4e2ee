"""The engine's side of a project.

A training leaves a `Checkpoint`. A `Tracker` follows the ledger from there, and gives the
`Findings` of each moment. A learner decides when to train, and where.
"""
