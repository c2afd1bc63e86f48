"""The clauses of one entry, and the labels, keys and values that they mention."""
