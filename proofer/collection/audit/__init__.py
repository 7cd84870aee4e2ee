"""What a run changed and what it left: as figures, as a report, and as a comparison."""
