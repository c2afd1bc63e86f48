"""Read and patch YAML text."""
