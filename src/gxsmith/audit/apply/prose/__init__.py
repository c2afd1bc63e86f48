"""Check a draft's differences from the starting workflow against the words of a Markdown change-set."""
