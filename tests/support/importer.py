"""Ask Galaxy's importer about workflows. Its verdicts can be kept in a file, so that scoring again is free."""

import hashlib
import json
import subprocess
import tempfile
from pathlib import Path

from support.server_install import RELEASE, installed

__all__ = ["GalaxyImporter"]

_PROCESS = Path(__file__).with_name("importer_process.py")


class GalaxyImporter:
    """A context manager. Galaxy is loaded, which takes some seconds, when the first unknown text is asked about."""

    def __init__(self, cache=None, release=RELEASE):
        self._release = release
        self._cache = cache
        self._process = None
        self._folder = tempfile.TemporaryDirectory(prefix="gxsmith-importer-")
        lines = cache.read_text().splitlines() if cache and cache.exists() else []
        self._verdicts = dict(map(json.loads, lines))

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self._process:
            self._process.communicate()
        self._folder.cleanup()

    def refusal(self, text):
        """Why Galaxy refuses to import a workflow, or None if it takes it."""
        key = hashlib.sha256(f"{self._release} {text}".encode()).hexdigest()
        if key not in self._verdicts:
            self._verdicts[key] = self._ask(text)
            if self._cache:
                with self._cache.open("a") as file:
                    print(json.dumps([key, self._verdicts[key]]), file=file)
        return self._verdicts[key]

    def _ask(self, text):
        if self._process is None:
            command = [installed(self._release) / "bin/python", "-I", _PROCESS]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
            self._process = subprocess.Popen(command, cwd=self._folder.name, text=True, **pipes)
        print(json.dumps(text), file=self._process.stdin, flush=True)
        answer = self._process.stdout.readline()
        if not answer:
            raise RuntimeError("Galaxy's importer has stopped; its message is on standard error")
        return json.loads(answer)
