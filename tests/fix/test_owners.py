"""``fix --owner`` gives a folder its line in CODEOWNERS."""

import shutil

import pytest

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
