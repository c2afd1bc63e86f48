"""Install Galaxy and the Tool Shed from PyPI, once, into an environment of their own under the temp folder."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock

__all__ = ["RELEASE", "galaxy_package", "installed", "stock_tool_folder"]

RELEASE = "26.1.2"
# Read on import, before any test replaces the proxy settings that the installer may need.
_OUTSIDE = dict(os.environ)


def installed(release=RELEASE):
    """The environment's folder. One that an interrupted run left incomplete is made again."""
    python = f"{sys.version_info.major}.{sys.version_info.minor}"
    venv = Path(tempfile.gettempdir(), f"gxsmith-servers-{release}-py{python}")
    complete = venv / "complete"
    with FileLock(f"{venv}.lock"):
        if not complete.exists():
            _run(sys.executable, "-m", "venv", "--clear", venv)
            _run(venv / "bin/pip", "install", "--quiet", "uv")
            unpinned = venv / "unpinned.txt"
            unpinned.write_text("certifi\n")  # Galaxy asks for one exact release, which not every index has
            wanted = [f"galaxy=={release}", f"galaxy-tool-shed=={release}"]
            _run(venv / "bin/uv", "pip", "install", "--python", venv / "bin/python", "--override", unpinned, *wanted)
            complete.touch()
    return venv


def galaxy_package():
    return next(installed().glob("lib/python*/site-packages/galaxy"))


def stock_tool_folder():
    """The folder that holds the XML of every tool that ships with Galaxy, at several depths."""
    return galaxy_package() / "tools"


def _run(*command):
    done = subprocess.run(command, env=_OUTSIDE, capture_output=True, text=True)
    if done.returncode:
        raise RuntimeError(f"{' '.join(map(str, command))} failed:\n{done.stderr[-3000:]}")
