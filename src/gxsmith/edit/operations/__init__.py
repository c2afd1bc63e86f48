"""The changes and look-ups that several kinds of edit share."""
