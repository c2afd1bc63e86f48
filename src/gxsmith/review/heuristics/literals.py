"""Find the values in a workflow that tie it to one dataset, organism, server or experiment.

No tool definition is at hand, so a value is judged by its own shape and by its parameter's name.
"""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal

from msgspec import Struct

from gxsmith.document import Place, Route
from gxsmith.patterns import lazy_regex
from gxsmith.review.words import any_of, words
from gxsmith.workflow import Step, Workflow
from gxsmith.workflow.state import meaning, parameters

__all__ = ["Fixed", "Kind", "Survey", "may_be_sample", "survey"]

Kind = Literal[
    "path", "url", "dataset", "genome", "database", "lineage", "accession", "region", "sample", "email",
    "adapter", "primer", "genome size", "model", "organism", "setting", "identifier",
]  # fmt: skip

_SCALARS = frozenset((str, int, float, bool))
_NEUTRAL = frozenset(words("neutral_values"))
_BUILD = (
    r"(?:hg|mm|rn|dm|ce)\d{1,2}|hs(?:1|37d5|38DH)|[a-z]{3}[A-Z][a-z]{2}\d{1,2}|GRC[hmzrg]\d\d\w?|TAIR\d\d?|BDGP\d"
    r"|WBcel\d+|(?:T2T-)?CHM13|hg_g1k_v37|IRGSP-\d|ARS-UCD\d|Sscrofa\d+|R64-\d-\d"
)
_WHOLE_BUILD = lazy_regex(rf"(?:{_BUILD})[\w.-]{{0,24}}")
_NAMED_BUILD = lazy_regex(
    r"(?<![A-Za-z0-9])(?:hg(?:18|19|38)|mm(?:9|10|39)|GRC[hmz]\d\d|dm[36]|ce1[01]|rn[67]|TAIR10|"
    r"(?:danRer|sacCer|galGal|panTro|susScr|bosTau|canFam|xenTro|rheMac|equCab|oviAri|felCat)\d+)(?![0-9])"
)
_DATABASES = (*words("databases"), "k2_")
_NAMED_RELEASE = lazy_regex(  # silva_138, k2_standard_20210517
    rf"(?:{any_of('databases')}|k2_[a-z]+)[-_. ]?(?:v|r|release[-_]?|v[a-z]{{3}})?\d[\w.+-]*"
)
_DATED_RELEASE = lazy_regex(r"(?=.*[a-z])[\w.+-]{0,80}(?<!\d)20[12]\d-[01]\d-[0-3]\d[\w.+-]*")  # card_2024-01-31
_LONGEST_RELEASE = 120
_IN_TEXT = lazy_regex(
    r"(?P<url>\b(?:https?|s?ftps?|s3|gs|file|gxfiles|drs)://[^\s\"'<>]+)"
    r"|(?P<path>(?<![^\s\"'=(])(?:/(?:home|Users|data|mnt|media|scratch|srv|opt|cvmfs|nfs|gpfs|lustre|work|storage"
    r"|projects?|galaxy|shared?|export|Volumes)/[\w.-]+/|~/[\w.]|[A-Z]:\\\w{2})[^\s\"']*)"
    r"|(?P<region>\b(?:chr\w{1,12}|[A-Z]{2}_?\d{5,9}\.\d\d?):\d[\d,]*(?:-|\.\.)\d[\d,]*)"
    r"|(?P<run>(?<![A-Za-z0-9])(?:[SED]R[RXSP]\d{6,9}|PRJ[NED][A-Z]\d{3,9}|SAM(?:N|EA|D)\d{6,9}|GS[ME]\d{4,8}"
    r"|PXD\d{6}|MTBLS\d+|E-MTAB-\d+)(?!\d))"
    r"|(?P<accession>(?<![A-Za-z0-9])(?:GC[AF]_\d{9}(?:\.\d+)?|(?:N[CGMRTWPZ]|X[MP])_[A-Z]{0,6}\d{6,9}(?:\.\d+)?"
    r"|[A-Z]{2}\d{6}\.\d\d?|ENS[A-Z]{0,4}[GTP]\d{11}|UP\d{9})(?!\d))"
    r"|(?P<email>\b[\w.+-]{1,64}@[\w-]{1,64}\.[A-Za-z][\w.-]+)"
)
_CAMEL = lazy_regex("[a-z]{3}[A-Z]")  # any such word has the shape of a UCSC build, so its parameter must fit too
_MAY_HOLD = lazy_regex(r"[A-Z][-_]?\d{3}|MTBLS|://|~/|/\w+/|[A-Z]:\\|[\w.+-]@[\w-]|:\d[\d,]*[-.]")
"""What each match of ``_IN_TEXT`` has. That pattern is slow to compile and to run, and few values need it."""
_WHOLE_PATH = lazy_regex(r"(?:/[\w .@+-]+){2,}\.[A-Za-z]\w{0,9}|(?:/[\w.@+-]{2,}){3,}/?")
_WHOLE_REGION = lazy_regex(r"[\w.]+:\d[\d,]*-\d[\d,]*|chr(?:\d\d?|[XYM]|[IVX]+|[23][LR])")
_BASES = lazy_regex(r"[\^X]?[ACGTUNRYSWKMBDHV]{6,}(?:\.\.\.[ACGTUNRYSWKMBDHV]+)?[$X]?")
_NUMBER = lazy_regex(r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?")
_SIZE = lazy_regex(r"\d+(?:\.\d+)?[kmg]b?", re.IGNORECASE)
_WORD_BREAK = lazy_regex(r"(?<=[a-z])(?=[A-Z])|[- ]")  # in "refFile" and "ref-file"
_DIGIT = lazy_regex(r"\d")
_DATABASE_KEY = lazy_regex(r"(?:^|_)(?:db|database)_select$")
_TOKEN = lazy_regex(r"[^\W_]+(?:[-_.][^\W_]+)*")

# What a parameter is for, by its name in lower case with underscores between words. The first match counts.
_ROLES = {
    "size": r"(?:^|_)(?:gsize|genome_?size)(?!.*(?:bound|min|max))",
    "switch": r"(?:selector|select|source|src|type|mode|format|fmt|method|opts?|options?|choice|cond|conditional|"
    r"col|column|field|attribute|prefix|suffix|title|label|header|action|strategy|origin|location)\d?$|^(?:use|is|has|"
    r"out|output|keep|no|add|show|save)_|^work_?db$",
    "sample": r"^(?:sm|lb|pu|rg(?:id|sm|lb|pu)|sample_?(?:name|id)s?|read_group(?:_id)?|(?:tumou?r|normal)_sample|"
    r"strain(?:_name)?|isolate|patient(?:_id)?)$",
    "lineage": r"lineages?(?:_dataset)?$",
    "database": r"(?:db|databases?)(?:_(?:name|version|cached|path|id|dir|key|release|v\d))?$|"
    r"^(?:eggnog_data|cache_?file|(?:ncbi_)?taxonomy|ncbi|dfam|pfam|rfam|(?:species)?ref_fasta|reference_data|"
    r"(?:db|database)_\w+)$",
    "genome": r"^(?:index(?:es)?|indices|ref_?file|ref|reference|(?:ref|reference|host)_?(?:genome|fasta|seq)|genome|"
    r"genome_(?:dir|version|build|index|id)|dbkey|build|assembly|\w*gene_annotation|bgenome|fasta_ref|twobit)$",
    "primer": r"primer|barcode",
    "adapter": r"adapt[eo]r|linker",
    "region": r"region|interval|locus|chrom|contig|target",
    "model": r"(?:^|_)(?:model|m|basecall\w*|flowcell|kit)$",
    "organism": r"(?:^|_)(?:organism|species|genus|taxon|tax_?ids?|taxonomy_id|clade)(?:_(?:list|name))?$",
    "setting": r"read_?len|(?:fragment|insert)_?(?:size|len)|ploidy|stranded|strand_?spec|library_?type|"
    r"genetic_code|transl\w*_table|expect\w*_(?:cells|cov)|overhang$|mass_tol|tolerance_ppm|(?:fixed|variable)_mod|"
    r"enzyme|restriction_site|trunc_?len|sampling_depth|temperature|pixel_size|image_mpp|chemistry|factor_(?:name|level)",
}
_ROLE_PATTERNS = {role: lazy_regex(pattern) for role, pattern in _ROLES.items()}
_CHEMISTRY = lazy_regex(r"r(?:9|10)\d\d?[_.]\w|dna_r\d|FLO-[A-Z]{3}|SQK-[A-Z]{3}")
_SAMPLE_LIKE = lazy_regex(r"(?=.*\d)(?=.*[a-z]{2}).{4,}")  # wt12, but not r1 or mill
_IDENTIFIER = lazy_regex(r"(?=.*\d)[^\W_][\w. -]{2,39}")  # HG002, Patient_07
_NUMBERED = lazy_regex(r"([a-z]+)[-_ ]?\d+")  # replicate_1
_CONTIG = lazy_regex(r"(?i)(?:contig|scaffold|node)[-_]?\d+")  # a name from one assembly
_SHORTEST_SAMPLE_NAME = 2
_NOT_SAMPLES = frozenset((*words("common_names"), *words("kinds_of_data"), *_NEUTRAL))
_COMPARISON = lazy_regex(
    r"""
    [=!]= \s* (?: '[^']*' | "[^"]*" )         # c1=='Mill'
    | \bin \s* [\[(] \s* ['"] [^\])]{0,2000}  # c1 in ['Mill', 'Weir']
    """,
    re.VERBOSE,
)
_QUOTED = lazy_regex(r"""['"]([^'"]*)['"]""")
_SEARCH_KEYS = frozenset(("pattern", "regex", "url_paste"))
"""The parameters that hold what a tool searches for. The last is that of "Search in textfiles"."""
_BUILT_IN = frozenset(("cached", "builtin", "built-in", "built_in", "indexed", "local", "loc", "preloaded"))


class Fixed(Struct, frozen=True):
    """A value that is written into a step, where it cannot be changed from the run form."""

    kind: Kind
    step: Step
    parameter: str
    value: str
    part: str
    """The piece of the value that gives it away."""
    place: Place


class Survey(Struct, frozen=True):
    """What was found, and how much was examined."""

    fixed: list[Fixed]
    values: int
    steps: int


def survey(workflow: Workflow, test_names: Mapping[str, Any]) -> Survey:
    """Examine every literal in every step, in subworkflows too. ``test_names`` are sample names in lower case."""
    fixed = []
    values = steps = 0
    for step in workflow.all_steps():
        if step.is_input:
            continue
        steps += 1
        literals = _literals(step)
        values += len(literals)
        for name, where, value in literals:
            if value.lower() in _NEUTRAL:
                continue
            key = name.rpartition("|")[2]
            verdict = _judge(key, value)
            if verdict is None and (key == "src" or _role(key) == "genome"):
                verdict = _by_context(step, name, value)
            if verdict is None and test_names and len(value) >= _SHORTEST_SAMPLE_NAME:
                verdict = _sample_in(value, test_names, step)
            if verdict is None and (key in _SEARCH_KEYS or "'" in value or '"' in value):
                verdict = _sample_selected_by(key, value, test_names) or _identifier_selected_by(key, value)
            if verdict:
                place = where if isinstance(where, Place) else step.at("state", *where)
                fixed.append(Fixed(verdict[0], step, name, value, verdict[1], place))
    return Survey(fixed, values, steps)


def may_be_sample(name: str) -> bool:
    """Whether a name from the tests, in lower case, says more than what kind of data it is."""
    if len(name) < _SHORTEST_SAMPLE_NAME or name in _NOT_SAMPLES or not any(map(str.isalpha, name)):
        return False
    numbered = _NUMBERED.fullmatch(name)
    return not (numbered and numbered[1] in words("common_names"))


def _literals(step: Step) -> list[tuple[str, Place | Route, str]]:
    """Each value that takes effect, with its name, and its place or its route in the state.

    What a connected parameter holds is left over from before it was connected.
    """
    found: list[tuple[str, Place | Route, str]] = []
    for name, route, value in parameters(step.state):
        if value is None or value == "" or name in step.connections:
            continue
        if type(value) is str:
            found.append((name, route, value))
            continue
        for item in value if type(value) is list else (value,):
            if type(item) in _SCALARS and item != "":
                found.append((name, route, meaning(item)))
    for connection in step.connections.values():
        default = connection.default
        value = default.get("location") or default.get("path") if isinstance(default, dict) else default
        if not connection.sources and isinstance(value, str | int | float):
            found.append((connection.name, connection.at(), meaning(value)))
    for (kind, port), arguments in step.actions.items():
        if kind == "RenameDatasetAction" and isinstance(new := arguments.get("newname"), str):
            found.append((f"{port}|new label", step.at("actions"), new))
    return found


@lru_cache(maxsize=4096)
def _role(key: str) -> str | None:
    name = _WORD_BREAK.sub("_", key).lower()
    for role, pattern in _ROLE_PATTERNS.items():
        if pattern.search(name):
            return role
    return None


@lru_cache(maxsize=16384)
def _judge(key: str, value: str) -> tuple[Kind, str] | None:
    role = _role(key)
    if _NUMBER.fullmatch(value):
        kind = _number_kind(role, value)
        return (kind, value) if kind else None
    if value.startswith("/") and _WHOLE_PATH.fullmatch(value) and key not in ("code", "pattern", "regex", "xpath"):
        return "path", value
    if _MAY_HOLD.search(value) and (match := _IN_TEXT.search(value)):
        kinds: dict[str | None, Kind] = {"url": "url", "path": "path", "region": "region", "email": "email"}
        return kinds.get(match.lastgroup, "sample" if match["run"] else "accession"), match[0]
    if kind := _text_kind(role, value):
        return kind, value
    if not _DIGIT.search(value):
        return None
    if (role == "switch" and _DATABASE_KEY.search(key)) or _is_release(value):
        return "database", value
    if role == "genome" and key.lower() not in ("reference", "ref", "assembly") and _TOKEN.fullmatch(value):
        return "genome", value
    build = _NAMED_BUILD.search(value)
    return ("genome", build[0]) if build else None


def _is_release(value: str) -> bool:
    """Whether a value is a database's name with a version, or a name with a date."""
    if len(value) >= _LONGEST_RELEASE:
        return False
    lower = value.lower()
    if lower.startswith(_DATABASES) and _NAMED_RELEASE.fullmatch(lower):
        return True
    return "20" in lower and _DATED_RELEASE.fullmatch(lower) is not None


def _number_kind(role: str | None, value: str) -> Kind | None:
    number = float(value)
    if role == "size" and number >= 1000:
        return "genome size"
    if role == "database" and value.isdecimal() and len(value) in (6, 8):  # a date
        return "database"
    if role == "organism" and number > 1:
        return "organism"
    return "setting" if role == "setting" and number > 0 else None


def _text_kind(role: str | None, value: str) -> Kind | None:
    if "_odb" in value and re.search(r"[a-z]_odb\d", value):
        return "lineage"
    if _WHOLE_BUILD.fullmatch(value) and (role in ("genome", "database", "organism") or not _CAMEL.match(value)):
        return "genome"
    if _BASES.fullmatch(value) and (role in ("adapter", "primer") or re.search("[ACGT]{12}", value)):
        return "primer" if role == "primer" else "adapter"
    if role == "region" and _WHOLE_REGION.fullmatch(value):
        return "region"
    if role == "size" and _SIZE.fullmatch(value):
        return "genome size"
    if _CHEMISTRY.match(value):
        return "model"
    if role == "database" and len(value) > 1 and not value.startswith("-") and "\n" not in value:
        return "database"
    kinds: dict[str | None, Kind] = {"lineage": "lineage", "sample": "sample", "organism": "organism"}
    return "setting" if role == "setting" else kinds.get(role)


def _by_context(step: Step, name: str, value: str) -> tuple[Kind, str] | None:
    """A dataset of the author's history, or a reference chosen from one server's list."""
    section, _, key = name.rpartition("|")
    if key == "src" and value in ("hda", "hdca", "ldda", "dce"):
        return None if section.rpartition("|")[0] in step.connections else ("dataset", value)
    if not section or _role(key) != "genome" or _NUMBER.fullmatch(value):
        return None
    parts = section.split("|")
    for other, _, setting in parameters(step.state):
        outer = other.split("|")[:-1]
        if isinstance(setting, str) and setting in _BUILT_IN and outer and outer == parts[: len(outer)]:
            return "genome", value
    return None


def _sample_in(value: str, test_names: Mapping[str, Any], step: Step) -> tuple[Kind, str] | None:
    """A numbered name of a sample of the tests, as the whole value, a word of it, or a file's name in it.

    The name of the step's own tool is none, even if a test's element is called "bowtie2" too.
    """
    if _DIGIT.search(value):  # every such name has one
        parts = [part for word in _TOKEN.findall(value) for part in (word, word.partition(".")[0])]
        tool = step.tool.name.lower() if step.tool else None
        names = (name for name in (value, *parts) if name.lower() in test_names and name.lower() != tool)
        return next((("sample", name) for name in names if _SAMPLE_LIKE.fullmatch(name.lower())), None)
    return None


def _sample_selected_by(key: str, value: str, test_names: Mapping[str, Any]) -> tuple[Kind, str] | None:
    """A name that a step compares with or searches for. Anywhere else, one such as "Mill" may be an ordinary word."""
    return next((("sample", name) for name in _selected_by(key, value) if name.lower() in test_names), None)


def _identifier_selected_by(key: str, value: str) -> tuple[Kind, str] | None:
    """A numbered name that a step selects by, such as "Patient_07" or "chr7". It may be a sample's, or a category."""
    if _DIGIT.search(value):
        for name in filter(_IDENTIFIER.fullmatch, _selected_by(key, value)):
            if may_be_sample(name.lower()) or _WHOLE_REGION.fullmatch(name) or _CONTIG.fullmatch(name):
                return "identifier", name
    return None


def _selected_by(key: str, value: str) -> list[str]:
    """The texts that a value compares with, and the value itself if it is a search pattern."""
    names = [value.removeprefix("^").removesuffix("$").removesuffix(r"\t")] if key in _SEARCH_KEYS else []
    if "'" in value or '"' in value:
        names += [name for comparison in _COMPARISON.findall(value) for name in _QUOTED.findall(comparison)]
    return names
