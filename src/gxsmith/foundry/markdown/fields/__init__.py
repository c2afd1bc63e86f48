"""Find one field of an edit in an entry: its target, key, value, label, source or tool."""
