"""Weighing candidates by the noisy channel, first alone and then among their neighbours."""
