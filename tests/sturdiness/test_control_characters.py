"""No text from a user's file steers a terminal, or puts a control character into a README or a changelog."""

import json
import os
import re
import subprocess
import sys

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from gxsmith.cli.main import cli
from gxsmith.document.markdown import cell, code, escape, fence
from gxsmith.errors import spelt_out
from support.submissions import submission

ODD = "a_b\x1b]0;title\x07\x1b[8m\x1b[31mX\x9b\x08\x7f\u202e\u2066\u2028\rc"
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
OWN_STYLE = re.compile(r"\x1b\[(?:[012]|3[1-6])m(?!X)")


@pytest.fixture
def folder(tmp_path, monkeypatch, examples):
    places = ("name", "annotation", "steps > 0 > label", "steps > 2 > label", "steps > 0 > annotation")
    folder = submission(tmp_path, {f"ga > {place}": ODD + place[-9:] for place in places} | {"README.md": "<removed>"})
    edit = {"kind": "relabel", "input": {"index": 1}, "to": ODD}
    (tmp_path / "c.json").write_text(json.dumps({"edits": [edit]}))
    (tmp_path / "old.ga").write_bytes((examples / "top-species" / "top-species.ga").read_bytes())
    monkeypatch.chdir(folder)
    return folder


@pytest.mark.parametrize(
    "command",
    [
        "show W",
        "show W --format json",
        "validate W",
        "review . --format text",
        "diff T/old.ga W",
        "diff T/old.ga W --format changeset",
        "fix . --unsafe",
        "update W T/c.json --release --offline",
        "upgrade W --offline",
        "summarize W -o T/ODD",
        "apply W T/c.json -o T/ODD --offline",
        "gitdiff W T/old.ga 0 100644 W 0 100644",
        "show W ODD ODD ODD",
        "validate ODD",
    ],
)
def test_no_command_prints_one(folder, tmp_path, command):
    words = [re.sub("^T", str(tmp_path), re.sub("^W", "top-species.ga", word)) for word in command.split()]
    result = CliRunner().invoke(cli, [word.replace("ODD", ODD.replace("[31m", "")) for word in words], color=True)
    assert result.output and not CONTROL.search(OWN_STYLE.sub("", result.output))
    for path in folder.glob("*.md"):
        assert not CONTROL.search(path.read_bytes().decode())


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_patch_is_exact_in_a_pipe_and_harmless_on_a_terminal(folder, tmp_path):
    (folder / "CHANGELOG.md").write_text("## 0.1 2026-03-01\n\nRanks \x1b[31mX\u202e species.\n")
    command = [sys.executable, "-m", "gxsmith", "fix", ".", "--dry-run"]
    assert "\x1b[31mX\u202e".encode() in subprocess.run(command, capture_output=True, check=False).stdout
    screen, terminal = os.openpty()
    subprocess.run(command, stdout=terminal, stderr=subprocess.DEVNULL, check=False)
    assert rb"Ranks \x1b[31mX\u202e species" in os.read(screen, 4000)
    os.close(screen)
    os.close(terminal)


@given(st.text(st.sampled_from(ODD + "\n`\\")))
def test_markdown_holds_none_and_json_reads_back(text):
    assert not any(CONTROL.search(write(text)) for write in (escape, code, cell, fence))
    assert json.loads(spelt_out(json.dumps(text, ensure_ascii=False), as_json=True)) == text
