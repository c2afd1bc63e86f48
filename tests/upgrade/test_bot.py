"""The example bot: its own steps run against a real git remote, with a stand-in for GitHub's ``gh``."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from support.scripted_shed import scripted_shed
from support.shed_tools import TOOLS, tool_xml
from support.sieves import pinned_sieves

EXAMPLE = Path(__file__).parents[2] / "examples" / "upgrade-bot"
GH = """
import json, pathlib, sys
store = pathlib.Path(__file__).with_name("pulls.json")
pulls, words = json.loads(store.read_text()), sys.argv[1:]
option = lambda name: words[words.index(name) + 1]
if words[1] == "list":
    print(json.dumps([pull for pull in pulls if pull["head"] == option("--head")]))
elif words[1] == "create":
    pulls.append({"number": len(pulls), "state": "OPEN", "isCrossRepository": False, "headRefOid": None})
    pulls[-1].update(head=option("--head"), base=option("--base"), title=option("--title"), body=sys.stdin.read())
elif words[1] == "edit":
    pulls[int(words[2])].update(title=option("--title"), body=sys.stdin.read())
store.write_text(json.dumps(pulls))
"""


class Bot:
    def __init__(self, root, shed):
        self.root, self.checkout, self.store = root, root / "checkout", root / "bin" / "pulls.json"
        self.store.parent.mkdir()
        self.store.write_text("[]")
        (root / "bin" / "gh").write_text(f"#!{sys.executable} -S\n{GH}")
        (root / "bin" / "gxsmith").write_text(f'#!/bin/sh\nexec "{sys.executable}" -m gxsmith "$@" --tool-shed {shed}')
        for program in ("gh", "gxsmith"):
            (root / "bin" / program).chmod(0o755)
        (self.checkout / ".github").mkdir(parents=True)
        shutil.copy(EXAMPLE / "open_pull_requests.py", self.checkout / ".github")
        self.git("init", "--bare", root / "origin.git")
        self.git("init", "--initial-branch=main")
        self.git("remote", "add", "origin", root / "origin.git")

    def git(self, *words):
        person = ["-c", "user.name=Tester", "-c", "user.email=tester@example.org"]
        return subprocess.check_output(["git", *person, *words], cwd=self.checkout, text=True).strip()

    def run(self):
        """The job's summary, after its last two ``run`` steps."""
        summary = self.root / "summary.md"
        summary.write_text("")
        path = os.pathsep.join([str(self.root / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]])
        variables = os.environ | {"PATH": path, "RUNNER_TEMP": str(self.root), "GITHUB_STEP_SUMMARY": str(summary)}
        steps = yaml.safe_load((EXAMPLE / "upgrade.yml").read_text())["jobs"]["upgrade"]["steps"]
        for script in [step["run"] for step in steps if "run" in step][1:]:
            done = subprocess.run(["bash", "-e", "-c", script], cwd=self.checkout, env=variables, capture_output=True)
            assert done.returncode == 0, (done.stderr, summary.read_text())
        return summary.read_text()

    @property
    def pulls(self):
        return json.loads(self.store.read_text())


def test_each_folder_gets_a_branch_and_no_run_undoes_a_persons_work(tmp_path):
    names = ["sieve_added", "sieve_removed"]
    held = {f"sieves/{name}": {"r1": [TOOLS[name]["1.0"]], "r2": [TOOLS[name]["2.0"]]} for name in names}
    with scripted_shed(held) as shed:
        bot = Bot(tmp_path, shed.url)
        folders = ["a $(b) c", "crlf", "declined"]
        paths = [pinned_sieves(bot.checkout / "workflows" / folder, sieve_added="r1") for folder in folders]
        paths[1].write_bytes(paths[1].read_bytes().replace(b"\n", b"\r\n"))
        pinned_sieves(bot.checkout / "workflows" / "stuck", settings={"min_length": 7}, sieve_removed="r1")
        bot.git("add", ".")
        bot.git("commit", "-m", "Start")

        summary = bot.run()
        assert (summary.count(": opened"), "changeset: 1" in summary, bot.git("status", "--short")) == (3, True, "")
        for folder, pull in zip(folders, bot.pulls, strict=True):
            changed = bot.git("diff", "--name-only", "main", f"origin/{pull['head']}").splitlines()
            assert changed == [f"workflows/{folder}/{name}" for name in ("CHANGELOG.md", "sieves.ga")]
            assert (pull["title"], pull["base"]) == (f"Update {folder} to 0.10", "main")
            assert "`max_lines` is new" in pull["body"]

        _, worked_on, declined = pulls = bot.pulls
        declined.update(state="CLOSED", headRefOid=bot.git("rev-parse", f"origin/{declined['head']}"))
        bot.store.write_text(json.dumps(pulls))
        tip = f"origin/{worked_on['head']}"
        by_person = bot.git("commit-tree", f"{tip}^{{tree}}", "-p", tip, "-m", "Mend a test")
        bot.git("push", "origin", f"{by_person}:refs/heads/{worked_on['head']}")
        tips = bot.git("ls-remote", "origin")
        summary = bot.run()
        assert all(words in summary for words in ("c: unchanged", "crlf: left alone", "declined: not proposed again"))
        assert (bot.git("ls-remote", "origin"), len(bot.pulls)) == (tips, 3)

        held["sieves/sieve_added"]["r3"] = [tool_xml("sieve_added", "3.0")]
        summary = bot.run()
        assert all(words in summary for words in ("c: updated", "crlf: left alone", "declined: opened"))
        assert ("`3.0`" in bot.pulls[0]["body"], by_person in bot.git("ls-remote", "origin")) == (True, True)


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow_passes_actionlint():
    subprocess.run(["actionlint", EXAMPLE / "upgrade.yml"], check=True)
