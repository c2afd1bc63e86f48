"""Reasons not to trust the edits that were read from an entry. Each becomes a question."""
