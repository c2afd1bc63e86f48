"""The process of the ``gxsmith`` command, and of ``python -m gxsmith``."""

import gc
import re

from gxsmith.patterns import lazy_regex


def main() -> None:
    """Run the command line. The process is ours, so it may be tuned as a library's may not."""
    gc.set_threshold(200_000, 50, 100)  # imports and parsing make many objects and little garbage
    _import_pyyaml()
    from gxsmith.cli.main import main as run

    try:
        run()
    finally:
        gc.freeze()  # the last collection would only free memory that is about to be given back


def _import_pyyaml() -> None:
    """Let PyYAML compile each of its patterns at first use. Compiling them all takes a tenth of a review.

    The slowest belongs to its parser in Python, which we seldom run.
    """
    import base64  # noqa: F401 (PyYAML imports it, and only PyYAML's own patterns are to wait)
    import datetime  # noqa: F401

    compile_now = re.compile
    re.compile = lazy_regex  # type: ignore[assignment]
    try:
        import yaml  # noqa: F401
    finally:
        re.compile = compile_now


if __name__ == "__main__":
    main()
