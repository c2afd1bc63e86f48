"""Seeded trials of our checks against Planemo's own code, which runs in this process and reaches no server."""
