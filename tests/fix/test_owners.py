"""``fix --owner`` gives a folder its line in CODEOWNERS."""

import shutil

import pytest

from support.folders import git
from support.submissions import checks_of, review_of

OTHERS = "# Owners\r\n/elsewhere/ @someone"


def test_each_folder_without_an_owner_gets_one_line(make, gxsmith, tmp_path):
    folder = make()
    owners = tmp_path / ".github" / "CODEOWNERS"
    owners.write_bytes(OTHERS.encode())
    second = shutil.copytree(folder, tmp_path / "rare birds")
    assert gxsmith("fix", folder).exit_code == 1
    for _ in range(2):
        gxsmith("fix", ".", "--owner", "@one", "--owner", "@lab/team")
    lines = [line for line in owners.read_bytes().decode().split("\r\n") if line]
    assert lines == [*OTHERS.split("\r\n"), r"/rare\ birds/ @one @lab/team", "/top-species/ @one @lab/team"]
    assert all("codeowners-entry" not in checks_of(review_of(path)) for path in (folder, second))


@pytest.mark.parametrize("owner", ["one", "@", "@one\n* @two", "@one two"])
def test_what_is_no_handle_is_refused(make, gxsmith, owner):
    result = gxsmith("fix", make(), "--owner", owner)
    assert result.exit_code == 2 and "not a GitHub handle" in result.stderr


@pytest.mark.parametrize("has_file", [True, False])
@pytest.mark.parametrize("settings", ["profile: iwc", "profile: iwc-lab", "weights: {codeowners-entry: optional}"])
def test_the_line_is_added_whether_or_not_the_review_requires_it(make, gxsmith, tmp_path, settings, has_file):
    folder, owners = make(), tmp_path / ".github" / "CODEOWNERS"
    git(tmp_path, "init")
    (tmp_path / ".gxsmith.yml").write_text(settings)
    owners.write_text("")
    if not has_file:
        shutil.rmtree(owners.parent)
    assert gxsmith("fix", folder, "--owner", "@bob").exit_code == 0
    assert owners.read_text() == "/top-species/ @bob\n"


def test_outside_a_repository_it_says_why_nothing_is_added(make, gxsmith, tmp_path):
    folder = make()
    shutil.rmtree(tmp_path / ".github")
    assert "not a folder inside a repository" in gxsmith("fix", folder, "--owner", "@bob").output
    assert not (tmp_path / ".github").exists()
