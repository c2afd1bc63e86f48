"""What can be told of a test's local input files without uploading them."""

import hashlib

import pytest

from gxsmith.validation import validate_file
from support.submissions import submission

ROWS = "site\tspecies\nweir\twren\n"


def severities(root, content=ROWS, **settings):
    file = {"class": "File", "path": "test-data/rows.tsv", **settings}
    folder = submission(root, {"tests > 0 > job > Sighting table": file})
    (folder / "test-data/rows.tsv").write_bytes(content.encode())
    found = validate_file(folder / "top-species.ga").diagnostics
    return [one.severity for one in found if one.check == "test-input-file"]


def hashes_of(text, name="SHA-1"):
    return [{"hash_function": name, "hash_value": hashlib.new(name.replace("-", ""), text.encode()).hexdigest()}]


@pytest.mark.parametrize("name", ["MD5", "SHA-1", "SHA-256", "SHA-512"])
def test_a_file_has_the_hash_that_the_test_gives(tmp_path, name):
    assert severities(tmp_path / "same", hashes=hashes_of(ROWS, name)) == []
    assert severities(tmp_path / "other", hashes=hashes_of("older rows", name)) == ["error"]


@pytest.mark.parametrize(
    "content", ["\0" * len(ROWS), "version https://git-lfs.github.com/spec/v1\nsize 23\n", ROWS.replace("\n", "\r\n")]
)
def test_a_stand_in_or_converted_line_ends_prove_nothing(tmp_path, content):
    assert severities(tmp_path, content, hashes=hashes_of(ROWS)) == []


def test_a_folder_is_no_file(tmp_path):
    assert severities(tmp_path, path="test-data") == ["error"]


def test_secondary_files_may_be_folders_and_have_no_hash(tmp_path):
    others = [{"class": "Directory", "path": "test-data"}, {"class": "File", "path": "test-data/sightings.tsv"}]
    assert severities(tmp_path, secondaryFiles=others, hashes=hashes_of(ROWS)) == []


@pytest.mark.parametrize(("filetype", "expected"), [("png", ["warning"]), ("bed", []), ("auto", []), ("homemade", [])])
def test_a_filetype_that_the_input_does_not_take(tmp_path, filetype, expected):
    assert severities(tmp_path, filetype=filetype) == expected
