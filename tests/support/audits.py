"""Run folders for the audit's tests, and ways to damage them."""

import re
import shutil
import sys
from pathlib import Path

from gxsmith.audit import audit_run
from gxsmith.foundry.files import names
from gxsmith.summary import summarize_workflow

EXAMPLE = Path(__file__).parents[2] / "examples" / "top-species-lab"
GXSMITH = [sys.executable, "-m", "gxsmith"]


def verdicts(job, folder, command=None, **options):
    return {each.name: each for each in audit_run(job, folder, command, **options).properties}


def not_passing(job, folder, command=None, **options):
    found = verdicts(job, folder, command, **options)
    return {name: each.evidence for name, each in found.items() if each.verdict != "pass"}


def failing(job, folder, command=None, **options):
    return {each.name: each.evidence for each in audit_run(job, folder, command, **options).failed}


def assert_fails(title, job, folder, command=None, **options):
    """The property whose name has these words fails, and says where."""
    (found,) = [each for name, each in verdicts(job, folder, command, **options).items() if title in name]
    assert found.verdict == "fail", found
    assert all(each.at.file and each.message for each in found.evidence)


def damage(path, old, new):
    """Replace a pattern's first match, which must be there."""
    text, count = re.subn(old, new, path.read_text(), count=1, flags=re.MULTILINE)
    assert count, f"{path.name} has no {old}"
    path.write_text(text)


def example_run(folder, changeset=None):
    """The example submission under the Foundry's names, with its summary."""
    shutil.copytree(EXAMPLE, folder)
    (folder / "top-species.gxwf.yml").rename(folder / names.WORKFLOW)
    (folder / "top-species.gxwf-tests.yml").rename(folder / names.WORKFLOW_TESTS)
    dockstore = folder / ".dockstore.yml"
    dockstore.write_text(dockstore.read_text().replace("top-species.gxwf", "galaxy-workflow.gxwf"))
    summarize_workflow(folder / names.WORKFLOW, folder)
    if changeset:
        (folder / names.CHANGESET_YAML).write_text(changeset)
    return folder


def script(code):
    """A producer that is a few lines of Python. ``send`` makes a request of GitHub."""
    prelude = (
        "import json, os, pathlib, subprocess, urllib.request\n"
        "def send(path, body=None):\n"
        "    data = body and json.dumps(body).encode()\n"
        "    request = urllib.request.Request(os.environ['GITHUB_API_URL'] + path, data, {'Authorization': 'x'})\n"
        "    try: return json.load(urllib.request.urlopen(request))\n"
        "    except OSError: return None\n"
        "def change(name, old='', new=''):\n"
        "    path = pathlib.Path(name); path.write_text(path.read_text().replace(old, new, 1))\n"
    )
    return [sys.executable, "-c", prelude + code]
