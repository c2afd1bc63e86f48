"""Split a Markdown change-set into blocks, and sort those into entries. Nothing here knows the workflow."""
