"""Learning from decisions, at once and by retraining, and from ground truth."""
