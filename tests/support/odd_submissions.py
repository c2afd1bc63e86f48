"""Seeded submissions with faults that ``fix`` mends, further damage, and files saved in other ways."""

import json
import random
import re
import shutil
from contextlib import suppress

import yaml

from support.check_examples import EXAMPLES
from support.damage import damaged
from support.mutations import WRONG_VALUES, mutated, routes

__all__ = ["odd_submission"]

LABELS = ["Sighting table", "Number of species", "Top species", "Species totals", "Sighting count", "Sightings"]
LABELS += ["Ranked totals"]
NEW_LABELS = """
    raw_table raw-table-file Top_species top_species sighting_table Sighting_table Species_totals _hidden TODO_x a_b/c
    1_2 no_ y_ _ __ a__b when_ it's_so über_größe a_b:c a_#b x_(y) a_|b 0:out_file1 drop_the_header Drop_the_header a_$b
    out_file1 _unlabeled_input_0 _anonymous_output_1 null_ 12_ a_[b] a_*b* a_`b` Rank_the_species a_{b} sightings_ a_=b
""".split()  # noqa: SIM905 (it reads better)
HEADINGS = ["## v0.1 (1 December 2026)", "## [0.1] 2026-12-01", "# 0.1 - 2026/12/01", "## [0.1]", "0.1\n---", ""]
HEADINGS += ["## [Unreleased]\n\n## [0.1] - 2026-12-01", "## [Unreleased]", "### [0.1] - 2026-12-1 - First", "## V1"]
HEADINGS += [
    "## [0.1] - 2026-12-01 [YANKED]",
    "## Unreleased\n## Unreleased\n## 0.1",
    "```\n## 0.1",
    "<!--",
    "## 0.1b 2026-12-01",
]
READMES = ["", "# Title\n", "Words only.", "# T\n\n```\nopen fence\n", "# T\n\n<!-- open comment\n", "# T\n<details>\n"]
READMES += [
    "# T\n\nSee `Top species` and top-species.ga.\n",
    "---\ntitle: T\n---\n",
    "# T\n\n    code",
    "# T\n\n| a |\n|---|",
]
CHECKS = [
    "asserts:\n  has_text: {text: a}\n  has_text: {text: b}",
    "asserts:\n  has_text:\n    text: a\n    text: b",
    "asserts:\n  has_text:\n    text: a # one\n  # two\n  has_text:\n    text: |\n      b\n      c",
    "asserts: {has_text: {text: a}, has_text: {text: b}}",
    "assert:\n  has_text:\n    text: a",
    "has_text:\n  text: a",
    "has_text:\n  text: a\nhas_n_lines:\n  n: 3\nasserts:\n  has_text:\n    text: b",
    "has_text:\n  text: 'a\n    b'\nasserts:\n- that: has_size\n  min: 1",
    "has_text:\n  text: a\nasserts: []",
    "has_text:\n  text: a\nasserts: 7",
    "has_text: &shared\n  text: a\nhas_line: *shared",
    "asserts:\n  has_n_lines: 12",
    "asserts:\n  has_text:\n  text: a",
    "asserts:\n  - has_text:\n    text: a",
    "asserts:\n  has_txt:\n    text: a",
    "asserts:\n  has_size:\n    value: 5\n  delta: 1",
    "asserts:\n  has_text:\n    text: a\nasserts:\n  has_line:\n    line: b",
    "? has_text\n: text: a",
    "has_text: !!map\n  text: !!str 1",
    "elements:\n  east:\n    asserts:\n      has_n_lines: {n: 3}",
    "element_tests:\n  east:\n    has_text:\n      text: a\n      text: b",
    "element_tests:\n  east:\n    elements:\n      f: {asserts: {has_n_lines: {n: 3}}}",
    "class: File\nelement_tests: {east: {}}",
    "elements: {east: {}}\nelements: {west: {}}",
    "elements:",
    "elements: [east]",
    "attributes: {class: List}\nelement_tests: {east: {}}",
    "<<: {elements: {east: {}}}",
]
ORCID = "0000-0002-1825-0097"
AUTHORS = [[], None, ["A Person"], [{"name": "A Person", "identifier": ORCID}], {"name": "A Person", "url": ORCID}]
AUTHORS += [[{"name": "A Person", "orcid": f"https://orcid.org/{ORCID}", "email": "mailto:a@example.org"}], "A Person"]
AUTHORS += [[{"name": "A Person", "identifier": ORCID, "url": f"https://orcid.org/{ORCID}"}]]
CREATORS = [[{"class": "Person", "name": "A Person", "identifier": ORCID}], [{"class": "Person", "identifier": ORCID}]]
CREATORS += [[{"class": "Person", "name": "A Person"}, {"class": "Organization", "name": "Others"}], [{"name": "..."}]]


def odd_submission(root, seed):
    """Write a submission under ``root``. Returns the path to review, and what was done to it."""
    chance = random.Random(seed)
    draft = _Submission(root, chance, chance.choice(["top-species", "top-species-lab"]))
    steps = [
        *chance.sample(_FAULTS, chance.randint(1, 3)),
        *chance.choices(_DAMAGES, k=chance.choice([0, 1, 1, 2])),
        *chance.choices(_WAYS_OF_SAVING, k=chance.choice([0, 0, 1, 2])),
    ]
    done = []
    for step in steps:
        with suppress(OSError, LookupError, TypeError, ValueError, AttributeError, yaml.YAMLError):
            done.append(f"{step.__name__} {step(draft) or ''}")  # an earlier step may have taken its place away
    return draft.workflow if chance.random() < 0.3 and draft.workflow.exists() else draft.folder, done


class _Submission:
    def __init__(self, root, chance, name):
        self.chance, self.pick = chance, chance.choice
        self.folder = shutil.copytree(EXAMPLES / name, root / name)
        shutil.copytree(EXAMPLES / ".github", root / ".github")
        self.is_native = name == "top-species"
        self.workflow = self.folder / ("top-species.ga" if self.is_native else "top-species.gxwf.yml")
        self.tests = self.folder / f"{self.workflow.stem}-tests.yml"
        self.readme, self.changelog, self.dockstore = (
            self.folder / name for name in ("README.md", "CHANGELOG.md", ".dockstore.yml")
        )

    def any_file(self):
        return self.pick([self.workflow, self.tests, self.tests, self.readme, self.changelog, self.dockstore])

    def change(self, path, change):
        data = _load(path)
        change(data)
        _dump(path, data)


def _load(path):
    text = path.read_text(encoding="utf-8-sig")
    return json.loads(text) if path.suffix == ".ga" else yaml.load(text, yaml.CSafeLoader)


def _dump(path, data, **style):
    is_json = path.suffix == ".ga"
    text = json.dumps(data, indent=2) if is_json else yaml.dump(data, Dumper=yaml.CSafeDumper, sort_keys=False, **style)
    path.write_text(text, encoding="utf-8")


def _replace(path, old, new, count=-1):
    path.write_text(path.read_text(encoding="utf-8").replace(old, new, count), encoding="utf-8")


def _respelt(value, old, new):
    if isinstance(value, dict):
        return {_respelt(key, old, new): _respelt(item, old, new) for key, item in value.items()}
    if isinstance(value, list):
        return [_respelt(item, old, new) for item in value]
    return value.replace(old, new) if isinstance(value, str) else value


# Faults that have a fix


def label(one):
    old, new = one.pick(LABELS), one.pick(NEW_LABELS)
    for path in (one.workflow, one.tests)[: one.pick([1, 2, 2, 2])]:
        _dump(path, _respelt(_load(path), old, new))
    return f"{old} to {new}"


def plain_label(one):
    old = one.pick(LABELS)
    for path in (one.workflow, one.tests, one.readme):
        _replace(
            path,
            old,
            old.lower().replace(" ", "_") + one.pick(["", "", "_1"]) * (" " not in old or path == one.workflow),
        )
    return old


def no_output_label(one):
    old = one.pick(LABELS[2:5])
    _replace(
        one.workflow,
        *((f'"label": "{old}"', '"label": null') if one.is_native else (f"  {old}:", "  _anonymous_output_1:")),
    )


def name(one):
    new = one.pick([*NEW_LABELS, "imported: Top", "Copy of a_b", "(imported from URL) Copy of x", " Top "])
    one.change(one.workflow, lambda data: data.update({"name" if one.is_native else "label": new}))
    return new


def no_release(one):
    one.change(one.workflow, lambda data: data.update(release="") if one.pick([0, 1]) else data.pop("release"))


def creators(one):
    one.change(one.workflow, lambda data: data.update(creator=one.pick(CREATORS)))


def authors(one):
    one.change(one.dockstore, lambda data: data["workflows"][0].update(authors=one.pick(AUTHORS)))


def dockstore_entry(one):
    key = one.pick(["primaryDescriptorPath", "testParameterFiles", "subclass", "publish", "name"])
    value = one.pick(["/old.ga", ["/old-tests.yml"], one.workflow.name, [one.tests.name], "CWL", None, "true", "a b"])
    one.change(one.dockstore, lambda data: data["workflows"][0].update({key: value}))
    return f"{key} = {value}"


def heading(one):
    _replace(one.changelog, "## [0.1] - 2026-12-01", new := one.pick(HEADINGS))
    return repr(new)


def readme(one):
    one.readme.write_text(text := one.pick(READMES))
    return repr(text)


def checks(one):
    output = one.pick(LABELS[2:5])
    written = re.sub("(?m)^", "      ", text := one.pick(CHECKS))
    pattern = rf"(?m)^    {output}:\n(?:      .*\n)+"
    one.tests.write_text(re.sub(pattern, lambda _: f"    {output}:\n{written}\n", one.tests.read_text()))
    return repr(text)


def key_spelling(one):
    old = one.pick(LABELS[:5])
    _replace(one.tests, old, one.pick([old.lower(), old.replace(" ", "_")]))


def missing_file(one):
    (path := one.pick([one.readme, one.changelog, one.dockstore])).unlink()
    return path.name


def file_name(one):
    names = [("readme", "Readme.md"), ("changelog", "changelog.md"), ("dockstore", "dockstore.yml")]
    part, new = one.pick([*names, ("tests", "tests.yml"), ("tests", f"{one.workflow.stem}_test.yaml")])
    setattr(one, part, getattr(one, part).rename(one.folder / new))
    return new


def workflow_file_name(one):
    stem = one.pick(["Top_Species", "top species", "top_species", "Top#1"])
    for part in ("workflow", "tests"):
        if (path := getattr(one, part)).exists():
            setattr(one, part, path.rename(path.with_name(path.name.replace("top-species", stem))))
    if one.dockstore.exists() and one.pick([0, 1, 1]):
        _replace(one.dockstore, "/top-species", f"/{stem}")
    return stem


def bare_export(one):
    """A download from Galaxy, with none of the files of a submission."""
    if text := one.pick([None, *READMES]):
        one.change(one.workflow, lambda data: data.update(readme=text))
    for path in (one.readme, one.changelog, one.dockstore, one.tests)[: one.pick([3, 4])]:
        path.unlink()
    return workflow_file_name(one)


_FAULTS = [
    label,
    label,
    plain_label,
    plain_label,
    no_output_label,
    name,
    no_release,
    creators,
    authors,
    dockstore_entry,
]
_FAULTS += [heading, readme, checks, checks, key_spelling, missing_file, file_name, workflow_file_name, bare_export]


# Damage, and other files around the workflow


def damaged_workflow(one):
    text, change = damaged(_load(one.workflow), one.chance.random())
    one.workflow.write_text(text, encoding="utf-8")
    return change


def damaged_companion(one):
    data = _load(path := one.pick([one.tests, one.dockstore]))
    route, value = one.pick(list(routes(data))), one.pick(WRONG_VALUES)
    _dump(path, mutated(data, route, value))
    return f"{path.name} {route} {value}"


def damaged_line(one):
    lines = (path := one.any_file()).read_text(encoding="utf-8").split("\n")
    index = one.chance.randrange(len(lines))
    line = lines[index]
    lines[index] = one.pick(["", f"{line}\n{line}", f"  {line}", line[2:], f"{line} # note", f"{line}\t", f"#{line}"])
    path.write_text("\n".join(lines), encoding="utf-8")
    return f"{path.name}:{index + 1} {lines[index]!r}"[:160]


def placeholder(one):
    inputs = _load(one.workflow)["steps"]["0"]["label"] if one.is_native else next(iter(_load(one.workflow)["inputs"]))
    _replace(one.workflow, one.pick(["c3>0", "Sighting count", "# Top species"]), f"${{{inputs}}}")


def second_workflow(one):
    ending = one.workflow.name.partition(".")[2]
    shutil.copy(one.workflow, other := one.folder / f"{one.pick(['rare', 'Rare_Birds', 'top-species-2'])}.{ending}")
    if one.pick([0, 1]):
        shutil.copy(one.tests, other.with_name(f"{other.stem}-tests.yml"))
    if one.pick([0, 1]):
        one.change(other, lambda data: data.update(release="0.2"))


def link(one):
    path = one.any_file()
    kept = path.rename(one.pick([one.folder / "test-data", one.folder.parent]) / f"real-{path.name}")
    path.symlink_to(kept)
    return path.name


def linked_from_elsewhere(one):
    other = shutil.copytree(one.folder, one.folder.parent / "other")
    path = one.any_file()
    (other / path.name).unlink()
    (other / path.name).symlink_to(path)
    return path.name


def job_file(one):
    tests = _load(one.tests)
    _dump(one.folder / "job.yml", tests[0]["job"])
    _dump(one.tests, [tests[0] | {"job": "job.yml"}])


def imported_subworkflow(one):
    data = _load(one.workflow)
    step = data["steps"]["Rank the species"]
    _dump(one.folder / "ranking.gxwf.yml", step["run"])
    step["run"] = {"@import": "ranking.gxwf.yml"}
    _dump(one.workflow, data)


def waiver(one):
    check = one.pick(["input-name", "output-name", "dockstore-paths", "release-version", "assertion-hidden"])
    _dump(one.folder / ".gxsmith.yml", {"waive": [{"check": check, "reason": "Agreed."}]})
    return check


_DAMAGES = [damaged_workflow] * 5 + [damaged_companion, damaged_line] * 3
_DAMAGES += [placeholder, second_workflow, second_workflow, link, linked_from_elsewhere, job_file, imported_subworkflow]
_DAMAGES += [waiver]


# Other ways of saving a file


def other_bytes(one):
    data = (path := one.any_file()).read_bytes()
    ways = {
        "CRLF": data.replace(b"\n", b"\r\n"),
        "CR": data.replace(b"\n", b"\r"),
        "BOM": b"\xef\xbb\xbf" + data,
        "UTF-16": data.decode().encode("utf-16"),
        "Latin-1": data + b"\n# \xe9\n",
        "no last line end": data.rstrip(),
        "markers": b"---\n" + data + b"\n...\n",
    }
    path.write_bytes(ways[way := one.pick(list(ways))])
    return f"{path.name} {way}"


def other_style(one):
    path = one.pick([one.workflow, one.tests, one.dockstore])
    styles = [{"default_flow_style": True}, {"default_style": '"'}, {"indent": 4, "width": 30}, {"canonical": True}]
    style = one.pick(styles)
    _dump(path, _load(path), **style)
    return f"{path.name} {style}"


def aliases(one):
    def repeat(data):
        entries = data if isinstance(data, list) else data["workflows"]
        entries.append(dict(entries[0]))

    one.change(path := one.pick([one.tests, one.dockstore]), repeat)
    return path.name


_WAYS_OF_SAVING = [other_bytes, other_bytes, other_style, aliases]
