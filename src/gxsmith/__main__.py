"""The process of the ``gxsmith`` command, and of ``python -m gxsmith``.

Starting and ending Python take most of a small job's time. This process is ours, so it is tuned here in ways that
would be rude in a library. Nothing else depends on that, and ``import gxsmith`` does none of it.
"""

import atexit
import gc
import os
import re
import sys
from contextlib import suppress
from importlib import import_module
from types import ModuleType

from gxsmith.patterns import lazy_regex

_SELDOM_USED = ("base64", "gettext", "inspect", "ipaddress", "msgspec.inspect", "platform", "textwrap")
"""Modules that click, msgspec, PyYAML and pathlib import for features which most of our jobs never reach."""

_exit_code: int | None = None


def main() -> None:
    """Run the command line."""
    global _exit_code
    atexit.register(_exit_at_once)  # the first handler to be registered is the last to run
    gc.disable()  # imports make many objects and no garbage
    _import_libraries()
    from gxsmith.cli.main import main as run
    from gxsmith.parallel import OBJECTS_BETWEEN_COLLECTIONS

    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS, 50, 100)
    gc.enable()
    try:
        run()
    except SystemExit as ending:
        _exit_code = ending.code if isinstance(ending.code, int) else None
        raise


def _import_libraries() -> None:
    """Import the libraries that every command needs. What they load for their other features waits until it is used."""
    waiting = {name: _stand_in(name) for name in _SELDOM_USED if name not in sys.modules}
    sys.modules.update(waiting)
    try:
        import_module("pathlib")
        import_module("click")
        _import_msgspec()
        _import_pyyaml()
    finally:
        for name, stand_in in waiting.items():
            _withdraw(name, stand_in)


def _stand_in(name: str) -> ModuleType:
    """A module that has only its quick answers, and passes each other question on to the real one."""
    stand_in = ModuleType(name)
    vars(stand_in).update(_QUICK_ANSWERS.get(name, {}))

    def from_real_module(attribute: str) -> object:
        if attribute == "__path__":  # each "from ... import" asks, and none of these modules is a package
            raise AttributeError(attribute)
        _withdraw(name, stand_in)
        return getattr(import_module(name), attribute)

    vars(stand_in)["__getattr__"] = from_real_module
    return stand_in


def _cleandoc(text: str) -> str:
    """click tidies the help of every option with ``inspect.cleandoc``, which leaves one plain line as it is."""
    if text.isprintable() and text == text.strip():
        return text
    return str(import_module("inspect").cleandoc(text))


_QUICK_ANSWERS: dict[str, dict[str, object]] = {
    "gettext": {"gettext": str, "ngettext": lambda one, many, count: one if count == 1 else many},  # we speak English
    "inspect": {"cleandoc": _cleandoc},
    "platform": {"system": lambda: os.uname().sysname},  # uuid asks, except on Windows and macOS
}
"""What the libraries ask of those modules in every run."""


def _withdraw(name: str, stand_in: ModuleType) -> None:
    """Let the next import of this name find the real module."""
    if sys.modules.get(name) is stand_in:
        del sys.modules[name]


def _import_msgspec() -> None:
    """msgspec loads typing_extensions if that happens to be installed. Python 3.11 has all that our records need."""
    is_hidden = sys.modules.setdefault("typing_extensions", None) is None  # type: ignore[arg-type]
    try:
        import_module("msgspec")
    finally:
        if is_hidden:
            del sys.modules["typing_extensions"]


def _import_pyyaml() -> None:
    """Let PyYAML compile each of its patterns at first use. The slowest belongs to a parser that we seldom run."""
    compile_now = re.compile
    re.compile = lazy_regex  # type: ignore[assignment]
    try:
        import_module("yaml")
    finally:
        re.compile = compile_now


def _exit_at_once() -> None:
    """End without freeing each object first. By now, all threads have ended and all other exit handlers have run."""
    if _exit_code is None:
        return
    with suppress(OSError, ValueError):  # Python's own ending reports output that cannot be written
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(_exit_code)


if __name__ == "__main__":
    main()
