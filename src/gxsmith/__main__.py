"""Run the command line with ``python -m gxsmith``."""

from gxsmith.cli.main import main

main()
