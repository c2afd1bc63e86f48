"""Limits on input, each far above real use: IWC's largest workflow has 1 MB and nests 16 deep."""

MAX_BYTES = 64 * 1024 * 1024
MAX_DEPTH = 100
MAX_ALIAS_NODES = 1_000_000
"""How many values the aliases of one YAML file may stand for."""
