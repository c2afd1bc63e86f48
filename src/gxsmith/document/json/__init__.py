"""Read and patch JSON text."""
