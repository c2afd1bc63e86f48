"""A workflow's test file."""
