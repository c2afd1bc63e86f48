"""The change-set format."""
