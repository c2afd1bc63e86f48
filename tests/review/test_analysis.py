"""The judgements that checks are built from, each on inputs that are right and inputs that only look wrong."""

import json

import pytest

from gxsmith.document import parse
from gxsmith.errors import GxsmithError
from gxsmith.review.heuristics import wording
from gxsmith.review.heuristics.licenses import allows_any_use
from gxsmith.review.heuristics.literals import survey
from gxsmith.review.heuristics.readme_coverage import coverage
from gxsmith.review.policy import POLICY, read_policy
from gxsmith.review.sources.codeowners import Codeowners
from gxsmith.submission.changelog import parse_changelog
from gxsmith.submission.readme import Readme
from gxsmith.workflow import read_workflow


def kinds(state, connections=None, names=()):
    step = {"tool_id": "any", "tool_state": state, "in": connections or {}}
    text = json.dumps({"class": "GalaxyWorkflow", "inputs": {"Data": "data"}, "steps": {"Run": step}})
    return [fixed.kind for fixed in survey(read_workflow(parse(text, "w.gxwf.json")), dict.fromkeys(names)).fixed]


@pytest.mark.parametrize(
    ("state", "kind"),
    [
        ({"ref": "/home/someone/ref.fa"}, "path"),
        ({"extra": "--bed /scratch/run1/targets.bed"}, "path"),
        ({"source_file": "C:\\Users\\someone\\x.txt"}, "path"),
        ({"url": "https://example.org/reads.fastq.gz"}, "url"),
        ({"input": {"values": [{"id": 412, "src": "hda"}]}}, "dataset"),
        ({"genomeDir": "mm39"}, "genome"),
        ({"snpDb": {"genome_version": "GRCh38.105"}}, "genome"),
        ({"ref_file": "apiMel4"}, "genome"),
        ({"reference": {"source": "cached", "index": "Vitis_vinifera"}}, "genome"),
        ({"flags": "--assembly hg19"}, "genome"),
        ({"kraken2_database": "k2_standard_20210517"}, "database"),
        ({"input_option": {"bakta_db_select": "V5.1"}}, "database"),
        ({"pick": "mpa_vJan21_CHOCOPhlAnSGB_202103"}, "database"),
        ({"taxonomy_source": "silva_138"}, "database"),
        ({"cached_db": 20240101}, "database"),
        ({"choice": "eukaryota_odb12"}, "lineage"),
        ({"id": "GCF_000001405.40"}, "accession"),
        ({"query": "ERR4597396"}, "sample"),
        ({"rg": {"SM": "patient7"}}, "sample"),
        ({"where": "chr7:1,000-2,000"}, "region"),
        ({"region": "chrM"}, "region"),
        ({"adapter_sequence1": "CTGTCTCTTATA"}, "adapter"),
        ({"fwd_primer": "GTGYCAGCMGCCGCGGTAA"}, "primer"),
        ({"genome_size": "4.6m"}, "genome size"),
        ({"gsize": 2700000000}, "genome size"),
        ({"model": "r1041_e82_400bps_sup_v4.2.0"}, "model"),
        ({"read_length": 150}, "setting"),
    ],
)
def test_fixed_values(state, kind):
    assert kinds(state) == [kind]


@pytest.mark.parametrize(
    "state",
    [
        {"code": "/^#/d; s/a/b/g"},
        {"code": "/foo/bar/baz/"},
        {"pattern": "chr[0-9]+"},
        {"reference_source_selector": "cached", "db_opts_selector": "db"},
        {"index": "0", "merge_level": "20,0.95", "charge": "1:4"},
        {"column": "logFold2", "sample_name": "", "genome": None},
        {"ref_file": {"__class__": "RuntimeValue"}},
        {"chromInfo": "/opt/galaxy/tool-data/shared/ucsc/chrom/hg38.len"},
        {"genome_size_lower_bound": 4000000, "workdb": "workdb.sqlite"},
        {"mode": "STANDARD", "seed": 20240101},
    ],
)
def test_ordinary_values(state):
    assert kinds(state) == []


def test_a_connected_parameter_keeps_a_value_that_has_no_effect():
    assert kinds({"index": "hg38"}, {"index": "Data"}) == []
    assert kinds({}, {"index": {"default": "hg38"}}) == ["genome"]


def test_a_name_from_the_tests_counts_only_as_a_whole_word():
    assert kinds({"cond": "c1=='Pond17'"}, names=["pond17"]) == ["sample"]
    assert kinds({"cond": "c1=='Pond170'"}, names=["pond17"]) == ["identifier"]
    assert kinds({"title": "Pond170"}, names=["pond17"]) == []


@pytest.mark.parametrize(
    ("state", "is_found"),
    [
        ({"cond": "c1=='Mill'"}, True),
        ({"cond": "c2=='x' and c1 != 'Mill'"}, True),
        ({"cond": "c1 in ['Weir', 'Mill']"}, True),
        ({"code": '$1 == "WT" {print}'}, True),
        ({"cond": "c1=='A1'"}, True),
        ({"pattern": "^Mill"}, True),
        ({"cond": "c1=='Miller'"}, False),
        ({"method": "mill"}, False),
        ({"title": "Downstream of the 'Mill'"}, False),
        ({"columns": "A1"}, False),
    ],
)
def test_a_plain_name_counts_only_where_a_step_selects_by_it(state, is_found):
    assert kinds(state, names=["mill", "wt", "a1"]) == (["sample"] if is_found else [])


@pytest.mark.parametrize("name", ["RNA-seq counts", "Paired-end reads", "Hi-C map", "Bray-Curtis distances", "K-mer"])
def test_dashes_that_spelling_calls_for(name):
    assert wording.needless_dashes(name) == []


@pytest.mark.parametrize("name", ["Raw-files", "gene-count-table", "Final assembly-report"])
def test_dashes_for_spaces(name):
    assert wording.needless_dashes(name)


def test_plurals():
    assert wording.plural_modifiers("long-reads-assembly.ga") == [("long-reads-assembly", "long-read-assembly")]
    assert wording.plural_modifiers("Single-cells analysis")[0][1] == "Single-cell analysis"
    assert wording.plural_modifiers("quality control of short reads, long reads from a collection") == []


def test_abbreviations():
    assert wording.abbreviations("Min qual score of BAM in RNA-seq") == ["qual"]


@pytest.mark.parametrize(
    ("name", "allowed"),
    [
        *((name, True) for name in ("MIT", "CC-BY-4.0", "AGPL-3.0-or-later", "https://spdx.org/licenses/MIT")),
        *((name, False) for name in ("CC-BY-NC-SA-4.0", "PolyForm-Noncommercial-1.0.0", "MIT AND CC-BY-NC-4.0")),
        ("(CC-BY-NC-4.0 OR Apache-2.0)", True),
        ("CC-BY-ND-4.0", None),
        ("Our own terms", None),
    ],
)
def test_licenses(name, allowed):
    assert allows_any_use(name) is allowed


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("# owners\n/workflows/birds/count/ @a # also b", 2),
        ("workflows/birds/ @a", 1),
        ("/workflows/*/count/** @a", 1),
        ("count/ @a", 1),
        ("* @a\n/workflows/ @a", None),
        ("/workflows/birds/count-more/ @a\n/workflows/birds/count/inner/ @a", None),
        ("/workflows/birds/ @a\n/workflows/birds/count/", None),
        ("#/workflows/birds/count/ @a", None),
    ],
)
def test_codeowners(text, line):
    entry = Codeowners("CODEOWNERS", text).entry_for("workflows/birds/count")
    assert (entry[0] if entry else None) == line


def test_a_readme_covers_reworded_labels_but_not_those_in_comments():
    readme = Readme("# Title\n\n## Outputs\n\n- the reads after trimming\n<!--\nMapping report\n-->\n", "README.md")
    found = coverage(readme, "output", ["Trimmed reads", "Mapping report"])
    assert (found.named, found.absent) == ({"Trimmed reads": 5}, ["Mapping report"])


def test_changelog_entries():
    text = "\ufeff# Changelog\r\n## [Unreleased]\r\n\r\n## [0.10] - 2026-01-02\r\n### Added\r\n```\r\n## [9]\r\n```\r\n"
    changelog = parse_changelog(text + "v0.9 (01.02.2025)\r\n----\r\nOld.\r\n", "CHANGELOG.md")
    found = [(entry.version, entry.date, entry.line, entry.end, entry.is_standard) for entry in changelog.entries]
    assert found == [
        ("Unreleased", None, 2, 3, False),
        ("0.10", "2026-01-02", 4, 8, True),
        ("v0.9", "01.02.2025", 9, 11, False),
    ]
    assert changelog.latest.body.startswith("### Added")


def test_the_policy_and_the_checks_agree():
    from gxsmith.validation import CHECKS

    assert list(POLICY.items) == list(range(1, 30))
    assert set(POLICY.checks) == {check.id for check in CHECKS if check.command == "review"}


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('["codeowners-entry"]', '["codeowner-entry"]', 'did you mean "codeowners-entry"'),
        ('"items": [19]', '"items": [91]', "item 19 has no check"),
        ("largest_file", "biggest_file", "unknown field"),
    ],
)
def test_a_mistake_in_the_policy_is_refused(old, new, complaint):
    from importlib.resources import files

    text = files("gxsmith.review").joinpath("data", "policy.json").read_text().replace(old, new)
    with pytest.raises(GxsmithError) as caught:
        read_policy(parse(text, "policy.json"))
    assert complaint in str(caught.value)
