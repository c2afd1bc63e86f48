"""Derive a change-set from the comparison of two workflows."""
