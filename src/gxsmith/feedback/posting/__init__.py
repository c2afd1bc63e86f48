"""Post the drafts that were confirmed."""
