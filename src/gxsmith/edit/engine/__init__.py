"""Make a change-set's edits, and check the result."""
