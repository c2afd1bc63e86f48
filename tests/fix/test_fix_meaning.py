"""``fix`` leaves to a person what it could get wrong, and puts nothing beside what is there."""

import pytest

OPENING = "# Top species\n\nRanks the birds of a field survey by how often they were seen.\n\n"


def with_key(make, label, key):
    return make(
        {
            f"workflow > outputs > {label}": {"outputSource": "Drop the header/out_file1"},
            f"tests > 0 > outputs > {key}": {"asserts": {"has_n_lines": {"n": 4}}},
        }
    )


@pytest.mark.parametrize(
    ("label", "key"),
    [
        ("Ly6G+ cells", "Ly6G- cells"),
        ("Ly6G cells", "Ly6G- cells"),
        ("Coverage (+)", "Coverage (-)"),
        ("Sites with n >= 3", "Sites with n = 3"),
        ("Peaks at 0.1", "Peaks at 01"),
        ("Days 1-2", "Days 12"),
        ("Mapped %", "Mapped #"),
    ],
)
def test_a_key_with_other_signs_is_not_respelt(make, fix, label, key):
    result = fix(with_key(make, label, key), unsafe=True)
    assert "test-output-key" in [one.check for one in result.remaining]


@pytest.mark.parametrize(
    ("label", "key"),
    [("Ly6G+ cells", "ly6g+_cells"), ("Rows (all)", "rows-all"), ("Sort - rows at 0.1", "sort rows at 0.1")],
)
def test_a_key_with_other_layout_is(make, fix, label, key):
    assert fix(with_key(make, label, key), unsafe=True).remaining == []


@pytest.mark.parametrize(
    ("arguments", "is_clear"),
    [
        ("text: owl, text: crow, negate: true", False),
        ("negate: true, text: owl, text: crow", False),
        ("text: owl, negate: true, text: crow", False),
        ("text: owl, text: crow, n: 0", False),
        ("text: owl, n: 1, text: crow, max: 0", False),
        ("text: owl, negate: true, text: crow, negate: false", True),
        ("text: owl, text: crow", True),
    ],
)
def test_an_argument_that_may_be_for_one_repeat_or_all(make, fix, arguments, is_clear):
    job = "- job: {Sighting table: {class: File, path: test-data/sightings.tsv}}\n"
    folder = make(
        {"tests": job + "  outputs:\n    Top species:\n      asserts:\n        has_text: {" + arguments + "}\n"}
    )
    assert [one.check for one in fix(folder, unsafe=True).remaining] == ([] if is_clear else ["assertion-hidden"])


@pytest.mark.parametrize("name", ["README.rst", "README", "readme.txt"])
def test_no_readme_is_written_beside_one_in_another_format(make, fix, name):
    folder = make({"README.md": "<removed>", name: "Top species\n===========\n"})
    (left,) = [one for one in fix(folder, unsafe=True).remaining if one.check == "readme-missing"]
    assert name in left.hint
    assert not (folder / "README.md").exists()


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "sections",
    [
        "## Inputs\n\nTODO\n\n## Outputs\n\n- TBD\n\n## Citation\n",
        "Outputs\n-------\n## Inputs\n<!-- ask Kim -->\n## Citation\n",
        "## Inputs and outputs\n\nTODO: mention the header\n\n## Citation\n",
        "## Inputs and outputs\n\n### Inputs\n\n### Outputs\n\n## Citation\n",
    ],
)
def test_empty_sections_are_filled(make, fix, sections, newline):
    readme = make() / "README.md"
    readme.write_bytes((OPENING + sections).replace("\n", newline).encode())
    assert fix(readme.parent, unsafe=True).remaining == []
    lines = readme.read_bytes().decode().split(newline)
    own = [line for line in (OPENING + sections).split("\n") if line and line not in ("TODO", "- TBD")]
    assert [line for line in lines if line and not line.startswith("|")] == own
    assert lines[-2] == "## Citation"
    assert sum(line.startswith(("| Input |", "| Output |")) for line in lines) == 2
