"""Compare a workflow with an export from Galaxy's editor."""
