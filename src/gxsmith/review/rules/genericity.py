"""Items 6 to 9: whether a lab can run the workflow on its own data."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.phrases import counted, listed
from gxsmith.review.heuristics.literals import Fixed
from gxsmith.review.heuristics.readme_coverage import coverage
from gxsmith.review.rules.base import Results, check, lacking, passed, unknown
from gxsmith.review.subject import ReviewSubject
from gxsmith.review.words import any_of
from gxsmith.validation.finding import Finding
from gxsmith.workflow import Workflow

__all__: list[str] = []

_LONGEST_VALUE = 120
"""Of a longer value, a message shows only the part that gives it away."""
_NOUNS = {
    "path": "a path on one machine",
    "url": "an address",
    "dataset": "a dataset of one Galaxy history",
    "genome": "a reference genome",
    "database": "a database",
    "lineage": "a lineage",
    "accession": "an accession",
    "organism": "an organism",
    "region": "a genomic region",
    "sample": "a sample",
    "email": "an e-mail address",
    "adapter": "an adapter sequence",
    "primer": "a primer or barcode",
    "genome size": "a genome size",
    "model": "a model for one sequencing chemistry",
}
_DATA_URL = lazy_regex(
    r"zenodo|figshare|dropbox|drive\.google|/datasets/|^(?:file|gxfiles|s3|gs|s?ftps?|drs):"
    r"|\.(?:f(?:ast)?[aq]|fna|faa|fastqsanger|[bs]am|cram|vcf|bed|g[tf]f3?|gbk?|[ct]sv|tabular|h5ad|mzml|pdb|tiff?)\b",
    re.IGNORECASE,
)
"""An address of data, and not of a script or a page: ``https://zenodo.org/records/1`` or ``.../reads.fastq.gz``."""
_ONE_ORGANISM = lazy_regex(any_of("organisms"), re.IGNORECASE)
_TUTORIAL_NAME = lazy_regex(r"\b(?:tutorial|GTN|hands-on)\b", re.IGNORECASE)
_SENDS_TO_TUTORIAL = lazy_regex(
    r"\b(?:must|need to|have to|should|first|please)\s+(?:read|follow|complete|go through)\b[^.]{0,60}\btutorial"
    r"|\b(?:see|follow|read|refer to|described in|explained in)\b[^.]{0,40}\btutorial\b[^.]{0,40}"
    r"\b(?:inputs?|to run|before running|to prepare|parameters?)\b",
    re.IGNORECASE,
)
"""``Please follow the tutorial``, or ``See the tutorial to prepare the inputs``."""
_LEADING_WORD = r"[A-Za-z]{4,}"  # the "silva" of silva_138


def _finding(fixed: Fixed, *, is_required: bool, remark: str = "") -> Finding:
    shown = fixed.value if len(fixed.value) <= _LONGEST_VALUE else fixed.part
    verb = "is" if shown == fixed.value else "holds"
    what = _NOUNS[fixed.kind] if shown == fixed.part else f"which names {_NOUNS[fixed.kind]}, {quoted(fixed.part)}"
    message = f"{fixed.step.full_title}: {quoted(fixed.parameter)} {verb} {quoted(shown)}, {what}{remark}"
    facts = {"kind": fixed.kind, "parameter": fixed.parameter, "value": fixed.value}
    severity = "required" if is_required else "optional"
    return Finding(message, fixed.place, fixed.step, "feed it from a workflow input", severity, facts=facts)


def _of_kind(submission: ReviewSubject, *kinds: str) -> Iterator[Fixed]:
    return (fixed for fixed in submission.survey.fixed if fixed.kind in kinds)


def _examined(submission: ReviewSubject) -> str:
    return (
        f"examined {counted(submission.survey.values, 'literal value')} in {counted(submission.survey.steps, 'step')}"
    )


@check("inputs-missing")
def inputs_missing(submission: ReviewSubject) -> Results:
    """The workflow has inputs, through which a lab gives it its own data.

    Fails:
        workflow > inputs: {}
    """
    workflow = submission.workflow
    if workflow is None:
        yield lacking(submission, "workflow", (6, 7, 8, 9))
    elif not workflow.inputs:
        yield Finding("the workflow has no inputs, so it always runs on the same data", workflow.at("steps"))
    else:
        names = listed([step.label or step.title for step in workflow.inputs])
        yield passed(f"data and settings come in through {names}; {_examined(submission)}", workflow.inputs[0].at())
        for step in workflow.all_steps():
            if step.kind == "subworkflow" and step.subworkflow is None:
                yield unknown(f"the content of {step.full_title} is not at hand", step.at(), (6, 7, 9))


@check("fixed-location")
def fixed_location(submission: ReviewSubject) -> Results:
    """No step names a path, a download or a dataset from its author's history.

    Another Galaxy has no such file. An address that is not data, such as that of a script, is optional.

    Fails:
        workflow > steps > Drop the header > state > ref_file: /data/pond/reference.fasta
    """
    for fixed in _of_kind(submission, "path", "url", "dataset", "email"):
        is_download = fixed.kind == "url" and _DATA_URL.search(fixed.part) is not None
        yield _finding(fixed, is_required=is_download or fixed.kind in ("path", "dataset"))
    if submission.workflow:
        kinds = "paths, addresses, genome builds, databases, lineages, accessions, regions and the tests' sample names"
        yield passed(f"{_examined(submission)} for {kinds}", submission.workflow.at("steps"))


@check("fixed-reference")
def fixed_reference(submission: ReviewSubject) -> Results:
    """Genomes, databases, lineages and accessions come from inputs.

    A build or a dated database ties the workflow to one organism, or to what one server has installed. The finding
    is optional for a plain choice among a tool's own databases, for a build that a longer text mentions, and where the
    workflow's own name says that it is for that organism or database.

    Fails:
        workflow > steps > Drop the header > state > reference_genome: {source: indexed, index: hg38}
    """
    name = submission.workflow.name if submission.workflow else ""
    references = list(_of_kind(submission, "genome", "database", "lineage", "accession", "organism"))
    if not references:
        return
    from gxsmith.review.heuristics.reference_inputs import FeedFromInput, ReferenceInputs, can_be_connected

    inputs = ReferenceInputs(submission, references)
    for fixed in references:
        if _is_its_subject(fixed, name):
            finding = _finding(fixed, is_required=False, remark="; the workflow's name suggests that this is meant")
        elif fixed.kind == "database":
            is_bundled = fixed.parameter.rpartition("|")[2] in ("db", "database")
            finding = _finding(fixed, is_required=any(map(str.isdigit, fixed.value)) or not is_bundled)
        else:
            is_mention = fixed.kind == "genome" and fixed.part != fixed.value
            finding = _finding(fixed, is_required=fixed.kind != "organism" and not is_mention)
        yield replace(finding, suggested_edit=FeedFromInput(inputs, fixed) if can_be_connected(fixed) else None)


def _is_its_subject(fixed: Fixed, name: str) -> bool:
    """Whether a workflow's name says that it is for this value. Human and mouse have several builds to choose from."""
    if fixed.kind in ("genome", "accession", "organism") and _ONE_ORGANISM.search(name):
        return not re.search("human|mouse", name, re.IGNORECASE) or fixed.kind != "genome"
    first = re.match(_LEADING_WORD, fixed.part)
    is_tool = first and fixed.step.tool and first[0].lower() in fixed.step.tool.name.lower()
    return bool(first and not is_tool and re.search(rf"\b{first[0]}\b", name, re.IGNORECASE))


@check("fixed-sample")
def fixed_sample(submission: ReviewSubject) -> Results:
    """No step names a sample, a sequencing run, a region or a primer.

    Values are also compared with the element identifiers and file names in the tests. One of these such as `pond17`,
    with a digit and four characters or more, is found anywhere in a value. Any other, such as `Mill` or `WT`, is found
    only where a step compares with it (`c1=='Mill'`, `c1 in ['Mill']`) or has it as its whole search pattern. That
    finding is optional for a word in lower case, which may be a category. A kind of data such as `genes` is not found.

    Item 7 is unverified where a step selects in these ways by a name with a digit that the tests do not have, such as
    `Patient_07` or `chr7`. Such a name without a digit is not found.

    Fails:
        workflow > steps > Drop the header > state > cond: c1=='SRR1234567'
    """
    for fixed in _of_kind(submission, "sample", "region", "primer"):
        in_tests = submission.sample_names.get(fixed.part.lower())
        may_be_word = not in_tests or fixed.part.islower()
        is_label = fixed.kind == "sample" and may_be_word and not any(map(str.isdigit, fixed.part))
        yield _finding(
            fixed, is_required=not is_label, remark=f" of the test data ({in_tests.location})" if in_tests else ""
        )
    for fixed in _of_kind(submission, "identifier"):
        selects = f"{quoted(fixed.parameter)} selects by {quoted(fixed.part)}"
        yield unknown(f"{fixed.step.full_title}: {selects}, which may be one sample or region", fixed.place)


@check("fixed-setting")
def fixed_setting(submission: ReviewSubject) -> Results:
    """Settings that change from one experiment to the next are inputs.

    Adapters and basecalling models are optional, since a workflow may be meant for one kit. A genome size is
    required. Settings such as a read length or a ploidy are listed for a person to judge.

    Fails:
        workflow > steps > Drop the header > state > adapter: AGATCGGAAGAGCACACGTC
    """
    if submission.workflow is None:
        return
    for fixed in _of_kind(submission, "adapter", "model", "genome size"):
        is_required = fixed.kind == "genome size" and not _ONE_ORGANISM.search(submission.workflow.name)
        yield _finding(fixed, is_required=is_required)
    for fixed in _of_kind(submission, "setting"):
        setting = f"{quoted(fixed.parameter)} is {quoted(fixed.value)}"
        yield unknown(f"{fixed.step.full_title}: {setting}, which may depend on the experiment", fixed.place)
    exposed = sum(step.kind == "parameter" for step in submission.workflow.inputs)
    kinds = "adapters, genome sizes, read and fragment lengths, ploidy, strandedness and the like"
    text = f"{_examined(submission)} for {kinds}; the workflow has {counted(exposed, 'parameter input')}"
    yield passed(text, submission.workflow.at("steps"))


@check("tutorial-needed")
def tutorial_needed(submission: ReviewSubject) -> Results:
    """The workflow and its README say how to run it, without a tutorial.

    The item passes when every input that needs a value has help text or is covered in the README.

    Fails:
        workflow > label: Counting tutorial
    """
    workflow, readme = submission.workflow, submission.readme
    if workflow is None:
        return
    if _TUTORIAL_NAME.search(workflow.name.replace("_", " ")):
        yield Finding(f"the name {quoted(workflow.name)} presents it as part of a tutorial", workflow.at("name"))
    if readme and "utorial" in readme.text:
        for number, line in readme.prose:
            if match := _SENDS_TO_TUTORIAL.search(line):
                yield Finding(f"the README sends users to a tutorial to run it: {quoted(match[0])}", readme.at(number))
    if unexplained := _unexplained(workflow, submission):
        yield unknown(f"neither help text nor the README explains {listed(unexplained)}", workflow.inputs[0].at())
    elif workflow.inputs:
        text = f"of {counted(len(workflow.inputs), 'input')}, each that needs a value has help text or is in the README"
        yield passed(text, workflow.inputs[0].at())
    else:
        yield unknown("there are no inputs to explain", workflow.at("steps"))


def _unexplained(workflow: Workflow, submission: ReviewSubject) -> list[str]:
    bare = [step.label or step.title for step in workflow.inputs if step.is_required and not step.annotation.strip()]
    named = coverage(submission.readme, "input", bare).named if submission.readme and bare else {}
    return [label for label in bare if label not in named]
