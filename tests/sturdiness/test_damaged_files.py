"""Each command gives the same for a file as Windows saves it, and for a damaged one names it and changes nothing."""

import shutil

import pytest

from support.editing import WORKFLOWS, made
from support.folders import snapshot

WORKFLOW, TESTS = "w/top-species.ga", "w/top-species-tests.yml"
EDIT = ("edit", WORKFLOW, "relabel", "output=Top species", "to=Best", "--offline")
MERGE = ("merge", "base.ga", WORKFLOW, "theirs.ga", "--offline")
JOBS = [
    (WORKFLOW, EDIT),
    (TESTS, EDIT),
    (WORKFLOW, ("find", "w", "--tool", "Filter1")),
    (WORKFLOW, ("show", WORKFLOW, "--offline")),
    (WORKFLOW, ("hook", "validate", WORKFLOW)),
    (".gxsmith.yml", ("hook", "review", WORKFLOW)),
    (TESTS, ("test", WORKFLOW, "--recheck", "-o", "out")),
    *((name, MERGE) for name in ("base.ga", WORKFLOW, "theirs.ga")),
]
DAMAGES = {
    "binary": lambda data: bytes(range(256)),
    "utf-16": lambda data: data.decode().encode("utf-16"),
    "cut short": lambda data: data[: data.index(b"\n", len(data) // 2)] + b'\n"',
    "conflict markers": lambda data: b"<<<<<<< HEAD\n%s=======\n%s>>>>>>> main\n" % (data, data),
    "too deep": lambda data: b"[" * 1000,
}
each_job = pytest.mark.parametrize(("name", "arguments"), JOBS, ids=[f"{job[0]} {name}" for name, job in JOBS])


@pytest.fixture
def restore(tmp_path):
    def restore():
        shutil.copytree(WORKFLOWS["ga"].parent, tmp_path / "w", dirs_exist_ok=True)
        shutil.copy(WORKFLOWS["ga"], tmp_path / "base.ga")
        (tmp_path / "theirs.ga").write_text(made(WORKFLOWS["ga"], "kind: annotate, step: Drop the header, to: A").text)
        (tmp_path / ".gxsmith.yml").write_text("profile: iwc\nweights:\n  output-name: optional\n")

    (tmp_path / ".git").mkdir()
    restore()
    return restore


@each_job
def test_a_byte_order_mark_and_crlf(gxsmith, tmp_path, restore, name, arguments):
    clean = gxsmith(*arguments)
    restore()
    (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + (tmp_path / name).read_bytes().replace(b"\n", b"\r\n"))
    result = gxsmith(*arguments)
    assert (result.exit_code, result.output) == (clean.exit_code, clean.output)


@each_job
@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.usefixtures("restore")
def test_a_damaged_file(gxsmith, tmp_path, name, arguments, damage):
    (tmp_path / name).write_bytes(DAMAGES[damage]((tmp_path / name).read_bytes()))
    before = snapshot(tmp_path)
    result = gxsmith(*arguments)
    assert (result.exit_code != 0, name in result.output, snapshot(tmp_path)) == (True, True, before)


def test_an_empty_file_wipes_out_no_comment(gxsmith, tmp_path):
    (tmp_path / "comment.md").write_text("\n")
    result = gxsmith("comment", "comment.md", "--pr", "owner/name#1")
    assert (result.exit_code, "the text is empty" in result.stderr) == (2, True)
