"""A README, changelog or version that has not kept up with the workflow."""

import pytest

from support.folders import commit_all
from support.submissions import checks_of, review_of, statuses, submission

OPENING = "# Top species\n\nRanks the species of a field survey by their totals.\n\n## Outputs\n\n"
OTHERS = "- **Species totals**: all of them\n- **Sighting count**: a number\n"


def replace(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def renamed(root, entry, old="0.1", new="0.2", files=("top-species.ga", "top-species-tests.yml", "README.md")):
    """The review of a change that renames an output."""
    history = f"## [{old}] - 2026-12-01\n\nFirst release.\n"
    folder = submission(root, {"ga > release": old, "CHANGELOG.md": history})
    commit_all(root)
    for name in files:
        replace(folder / name, "Sighting count", "Kept rows")
    replace(folder / "top-species.ga", f'"release": "{old}"', f'"release": "{new}"')
    (folder / "CHANGELOG.md").write_text(f"## [{new}] - 2026-12-02\n\n{entry}\n\n{history}")
    return review_of(folder, base="HEAD")


@pytest.mark.parametrize(
    ("entry", "status"),
    [
        ("- **Top species**: the best", "pass"),
        ("- a list of the commonest species", "unverified"),
        ("", "unverified"),  # "Species totals" has half of the words
    ],
)
def test_item_22_passes_only_when_each_output_is_named(tmp_path, entry, status):
    assert statuses(review_of(submission(tmp_path, {"README.md": OPENING + OTHERS + entry})))[22] == status


def test_neither_the_title_nor_another_row_names_an_output(tmp_path):
    table = "| Output |\n| --- |\n| Species totals |\n| Sighting count |\n| Best birds |\n"
    review = review_of(submission(tmp_path, {"README.md": OPENING + table}))
    messages = {one.check: one.message for one in review.findings}
    assert '"Top species"' in messages["readme-outputs"] and '"Best birds"' in messages["readme-stale"]


def test_a_list_in_the_authors_own_words_is_not_stale(tmp_path):
    own = "- **Everything**: all species\n- **Winners**: the best\n- **Sighting count**: a number\n"
    assert "readme-stale" not in checks_of(review_of(submission(tmp_path, {"README.md": OPENING + own})))


def test_an_old_label_in_the_readme(tmp_path):
    review = renamed(tmp_path, "Adds Kept rows.", files=("top-species.ga", "top-species-tests.yml"))
    [finding] = [one for one in review.findings if one.check == "readme-stale"]
    assert finding.hint == 'it is now "Kept rows"'


def test_an_embedded_readme_may_differ_in_white_space(tmp_path):
    text = OPENING + OTHERS
    folder = submission(tmp_path, {"README.md": text, "ga > readme": text.replace("\n", "\r\n").strip()})
    assert "readme-embedded" not in checks_of(review_of(folder))


@pytest.mark.parametrize(
    ("entry", "status"),
    [("`sighting_count` is gone.", "pass"), ("Clearer labels.", "unverified"), ("Runs faster.", "needs attention")],
)
def test_the_changelog_tells_of_a_renamed_output(tmp_path, entry, status):
    assert statuses(renamed(tmp_path, entry))[25] == status


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [("0.1", "0.1.1", "needs attention"), ("1.2.3", "1.3.0", "unverified"), ("0.4", "1.0", "pass")],
)
def test_the_step_for_a_renamed_output(tmp_path, old, new, status):
    assert statuses(renamed(tmp_path, "Adds Kept rows.", old, new))[27] == status
