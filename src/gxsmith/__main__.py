"""The process of the ``gxsmith`` command, and of ``python -m gxsmith``."""

import gc


def main() -> None:
    """Run the command line, with as little garbage collection as it can do with."""
    gc.set_threshold(200_000, 50, 100)  # imports and parsing make many objects and little garbage
    from gxsmith.cli.main import main as run

    try:
        run()
    finally:
        gc.freeze()  # the last collection would only free memory that is about to be given back


if __name__ == "__main__":
    main()
