"""Decide which observations and issues ask for the same correction."""
