"""What Galaxy's importer, and gxformat2's converter before it, ask of a file. The checks are in ``rules/import_*``."""
