"""The gxformat2 format."""
