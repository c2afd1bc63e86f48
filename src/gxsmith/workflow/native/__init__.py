"""Galaxy's native format, the ``.ga`` file."""
