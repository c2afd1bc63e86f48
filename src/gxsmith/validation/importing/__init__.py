"""What Galaxy's importer, and gxformat2's converter before it, ask of each field of a file."""
