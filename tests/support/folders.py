"""Copy a folder, see whether it has changed, and run git in it."""

import os
import shutil
import subprocess
from pathlib import Path

__all__ = ["commit_all", "copy_of", "git", "snapshot"]


def copy_of(workflow, tmp_path):
    """A writable copy of a workflow's folder. Returns the workflow's new path."""
    folder = tmp_path / workflow.parent.name
    shutil.copytree(workflow.parent, folder, copy_function=shutil.copyfile)
    for path in (folder, *folder.rglob("*/")):
        path.chmod(0o755)
    return folder / workflow.name


def snapshot(folder, with_folders=False):
    """The bytes of each file under a folder, by its path from there. What is no file can be listed too, as False."""
    paths = [path for path in Path(folder).rglob("*") if with_folders or path.is_file()]
    return {path.relative_to(folder): path.is_file() and path.read_bytes() for path in paths}


def git(folder, *arguments):
    """What git prints. The user's own settings are kept away from it."""
    command = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-C", folder, *arguments]
    alone = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull}
    return subprocess.run(command, check=True, capture_output=True, text=True, env=alone).stdout


def commit_all(folder):
    """Make a folder a repository with one commit, and give that commit's id."""
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Start"]):
        git(folder, *arguments)
    return git(folder, "rev-parse", "HEAD").strip()
