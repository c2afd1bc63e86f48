"""The tuning of the command's process changes nothing that a library or a user can see."""

import subprocess
import sys

import pytest

AFTER_START_UP = """
import sys
from gxsmith.__main__ import _SELDOM_USED, _import_libraries
_import_libraries()
assert not sys.modules.keys() & {*_SELDOM_USED, "typing_extensions"}
import click, inspect, msgspec, re, urllib.parse, yaml
"""


def python(code, *arguments):
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)


@pytest.mark.parametrize(
    "use",
    [
        "assert yaml.safe_load('!!binary aGk=') == b'hi'",
        "assert yaml.safe_load('[1.5, 0x1f, no, 2026-03-01]')[:3] == [1.5, 31, False]",
        "assert urllib.parse.urlsplit('http://[::1]:80/').hostname == '::1'",
        "assert 'def urlsplit' in inspect.getsource(urllib.parse.urlsplit)",
        "assert [click.Option(['-a'], help=h).help for h in ('A b.', ' A\\n   b.')] == ['A b.', 'A\\nb.']",
        "assert msgspec.json.schema(list[int]) == {'type': 'array', 'items': {'type': 'integer'}}",
        "from msgspec.inspect import IntType; assert msgspec.inspect.type_info(int) == IntType()",
        "import platform, uuid; assert uuid.platform.system() == platform.system() and uuid.uuid1().version == 1",
        "import gettext; assert gettext.c2py('n != 1')(2) == 1",
        "assert click.core.ngettext('a', 'b', 1) + click.core.ngettext('a', 'b', 0) + click.core._('c') == 'abc'",
        "import typing_extensions, textwrap; assert textwrap.__file__ and type(re.compile('a')) is re.Pattern",
    ],
)
def test_what_waits_at_start_up_works_when_it_is_used(use):
    done = python(AFTER_START_UP + use)
    assert (done.returncode, done.stderr) == (0, "")


ENDING = """
import atexit, sys, threading, time
import gxsmith.__main__, gxsmith.cli.main

def command():
    atexit.register(print, "handler", end="")
    threading.Thread(target=lambda: (time.sleep(0.1), print("thread"))).start()
    sys.exit(eval(sys.argv[1]))

gxsmith.cli.main.main = command
gxsmith.__main__.main()
"""


@pytest.mark.parametrize(("given", "code"), [("0", 0), ("2", 2), ("None", 0), ("'a message'", 1)])
def test_the_quick_exit_keeps_threads_handlers_output_and_the_exit_code(given, code):
    done = python(ENDING, given)
    assert (done.returncode, done.stdout) == (code, "thread\nhandler")
