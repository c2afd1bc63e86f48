"""Run the shell examples of a page of the manual as its reader would."""

import os
import re
import subprocess
import sys
from pathlib import Path

BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n)?```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
GIT_USER = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "Reader"), ("EMAIL", "reader@example.org"))
}


def blocks(page, language):
    """The text of each fenced block in this language."""
    return [text for _, its_language, text in BLOCK.findall(page.read_text("utf-8")) if its_language == language]


def follow(page, folder, galaxy=None):
    """Run the page's commands in order, and check what they print. Without a Galaxy, stop where one is needed."""
    environment = os.environ | GIT_USER | {"GIT_CONFIG_GLOBAL": os.devnull}
    environment["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{environment['PATH']}"
    if galaxy:
        environment |= {"GALAXY_URL": galaxy.url, "GALAXY_API_KEY": galaxy.key}

    for file_name, language, text in BLOCK.findall(page.read_text("utf-8")):
        if file_name:
            (folder / file_name).write_text(text, encoding="utf-8")
        if language != "console":
            continue
        for example in re.split(r"^\$ ", text, flags=re.MULTILINE)[1:]:
            command, *shown = example.replace("\\\n", "").splitlines()
            if "$GALAXY_URL" in command and not galaxy:
                return
            if command.startswith("cd "):
                folder = folder / command.removeprefix("cd ")
            else:
                check_command(command, shown, folder, environment)


def check_command(command, shown, folder, environment):
    done = subprocess.run(["bash", "-c", command], cwd=folder, env=environment, capture_output=True, text=True)
    printed = done.stdout + done.stderr
    report = f"$ {command}\n{printed}"
    good_exit_codes = (0, 1) if command.startswith("gxsmith ") else (0,)  # 1 only says that there are findings
    assert done.returncode in good_exit_codes, report
    assert "Traceback" not in printed, report
    parts = [part.strip() for line in shown for part in line.split("...")]
    assert [part for part in parts if part not in printed] == [], report
