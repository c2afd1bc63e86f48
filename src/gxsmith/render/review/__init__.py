"""Reviews in each output format."""
