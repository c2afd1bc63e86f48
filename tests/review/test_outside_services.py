"""What Dockstore, ORCID and Zenodo would make of a submission's values."""

import pytest

from support.changes import found
from support.submissions import review_of, submission

ENTRY = ".dockstore.yml > workflows > 0"


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("sandbox.zenodo.org/records/7/files/birds.tsv", "sandbox"),
        ("zenodo.org/api/records/7/draft/files/birds.tsv/content", "draft"),
        ("zenodo.org/uploads/7", "draft"),
        ("zenodo.org/records/7", "names no file"),
        ("zenodo.org/records/7/preview/birds.tsv", "names no file"),
        ("zenodo.org/records/NUMBER/files/birds.tsv", "names no file"),
        ("doi.org/10.5281/zenodo.7", "web page"),
        ("zenodo.org/record/7/files/birds.tsv?download=1&preview=1", None),
        ("zenodo.org/api/records/7/files/birds.tsv/content", None),
        ("zenodo.org/api/files/0a1b-2c/birds.tsv", None),
        ("ftp.ebi.ac.uk/birds.tsv", None),
    ],
)
def test_an_address_of_test_data(tmp_path, address, words):
    changes = {"tests > 0 > job > Sighting table": {"class": "File", "location": f"https://{address}"}}
    findings = found(review_of(submission(tmp_path, changes)), "test-data-host")
    assert [words in one.message for one in findings] == ([True] if words else [])


@pytest.mark.parametrize(
    ("key", "value", "severities"),
    [
        *(("name", name, ["required"]) for name in ("v0.1", "a--b", "_main", "vögel", "a" * 257)),
        ("name", "Top_species-2", []),
        ("publish", "soon", ["optional"]),
        ("publish", "true", []),
    ],
)
def test_a_value_in_the_dockstore_file(tmp_path, key, value, severities):
    review = review_of(submission(tmp_path, {f"{ENTRY} > {key}": value}))
    assert [one.severity for one in found(review, "dockstore-values")] == severities


def test_a_repeated_key_in_the_dockstore_file(tmp_path):
    folder = submission(tmp_path)
    path = folder / ".dockstore.yml"
    path.write_text(path.read_text() + "  publish: false\n")
    (finding,) = found(review_of(folder), "dockstore-values")
    assert finding.blocks and '"publish" is repeated' in finding.message


@pytest.mark.parametrize(("second", "count"), [("Tom Finch", 1), ("Tom Wren", 1), ("Wren, Ida M.", 0)])
def test_two_people_with_one_orcid(tmp_path, second, count):
    people = [{"class": "Person", "name": name, "identifier": "0000-0002-1825-0097"} for name in ("Ida Wren", second)]
    assert len(found(review_of(submission(tmp_path, {"ga > creator": people})), "orcid-invalid")) == count
