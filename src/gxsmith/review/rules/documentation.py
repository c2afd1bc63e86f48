"""Items 20 to 24: the README."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import ClassVar, Self

from gxsmith.document.lines import plain
from gxsmith.document.values import as_list
from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.phrases import counted, listed
from gxsmith.review.heuristics.dockstore_entries import workflows_like
from gxsmith.review.heuristics.readme_coverage import coverage, share_of_words
from gxsmith.review.heuristics.wording import content_words
from gxsmith.review.rules.base import LONGEST_QUOTE, Results, check, lacking, passed, skipped, unknown
from gxsmith.review.sources.repository import Relative
from gxsmith.review.subject import ReviewSubject
from gxsmith.review.words import any_of
from gxsmith.submission.readme import README, Readme
from gxsmith.validation.finding import Finding
from gxsmith.validation.fix import FileChange, Fix, Phase, RepairLog
from gxsmith.workflow import Workflow

__all__: list[str] = []

_TUTORIAL_LINK = lazy_regex(r"https?://(?:training\.galaxyproject\.org|gxy\.io/GTN)[^\s<>)\]\"']*")
"""An address of the Galaxy Training Network, such as ``https://gxy.io/GTN:T00239``."""
_FORMAT = lazy_regex(rf"\b(?:{any_of('format_names')})s?\b")  # fastq, bams
_SAYS_WHAT_IT_DOES = lazy_regex(r"\bTh(?:is|e) (?:workflow|pipeline) (?!needs|requires|expects|accepts)")
"""Tells "This workflow ranks species" from a remark on the list above it."""
_OTHER_README = lazy_regex(r"read[-_ ]?me(?:\.[^/]+)?", re.IGNORECASE)  # README.rst, Readme
_MOST_LABELS_LISTED = 40
_MOST_LINKS_LISTED = 3
_MOST_TOOLS_LISTED = 5
_FEWEST_SHARED_WORDS = 2
"""With so many words in common with the workflow, a text is about that workflow."""
_LEAST_SHARE_OF_OWN_WORDS = 0.5


class AddSections(FileChange, frozen=True):
    """Add tables of a workflow's ``inputs`` or ``outputs`` to the README, or write one with them."""

    phase: ClassVar[Phase] = Phase.README

    submission: ReviewSubject
    topics: tuple[str, ...]

    @classmethod
    def apply(cls, changes: Sequence[Self], log: RepairLog) -> None:
        """Add the sections. In a README that several workflows share, each heading names its workflow."""
        from gxsmith.submission.readme import editor

        readme = changes[0].submission.readme
        path = Path(readme.name) if readme else changes[0].submission.folder / README
        blocks, done = [], []
        own: dict[str, editor.Block] = {}
        for change in changes:
            workflow = change.submission.workflow
            assert workflow is not None
            name = workflow.name or change.submission.descriptor.name
            if readme is None:
                blocks.append(editor.introduction(workflow, name))
                done.append("written from the workflow's annotation, inputs and outputs")
            owner = name if readme and len(log.workflows) > 1 else None
            sections = {
                "inputs": editor.inputs_section(workflow, owner),
                "outputs": editor.outputs_section(workflow, change.submission.speller.for_step, owner),
            }
            for topic in filter(sections.get, change.topics):
                if readme and owner is None:
                    own[topic.removesuffix("s")] = sections[topic]
                else:
                    blocks.append(sections[topic])
                if readme:
                    done.append(f"added a table of the {topic}")
        text = log.workspace.read(path) or ""
        if own:
            text = editor.fill_sections(text, Readme(plain(text), str(path)), own)
        if own or blocks:
            log.put(path, editor.append_blocks(text, blocks), *done)


class CopyEmbeddedReadme(FileChange, frozen=True):
    """Write a README with the text that the workflow holds as its own ``readme``."""

    phase: ClassVar[Phase] = Phase.README

    path: Path
    text: str

    @classmethod
    def apply(cls, changes: Sequence[Self], log: RepairLog) -> None:
        """Write the file."""
        log.put(changes[0].path, changes[0].text.rstrip() + "\n", 'written from the workflow\'s own "readme"')


def _new_readme_fix(submission: ReviewSubject) -> Fix | None:
    if submission.workflow is None or submission.restoring_hint(README):
        return None
    embedded = str(submission.workflow.metadata.get("readme") or "")
    if embedded.strip() and len(workflows_like(submission)) <= 1:
        return Fix("unsafe", (CopyEmbeddedReadme(submission.folder / README, embedded),))
    return Fix("unsafe", (AddSections(submission, ("inputs", "outputs")),))


@check("readme-missing")
def readme_missing(submission: ReviewSubject) -> Results:
    """The folder has a README.

    `fix` writes none beside a README in another format, such as `README.rst`, which a person should convert.

    Fails:
        README.md: <removed>
    """
    if submission.readme is None:
        if submission.lacks(README):
            hint = submission.restoring_hint(README) or "say what the workflow does, what it takes and what it gives"
            message = f"the folder has no {quoted(README)}"
            if other := next((name for name in submission.files if _OTHER_README.fullmatch(name)), None):
                yield Finding(message, submission.at(README), hint=f"turn {quoted(other)} into Markdown, and rename it")
            else:
                yield Finding(message, submission.at(README), hint=hint, fix=_new_readme_fix(submission))
        yield lacking(submission, "readme", (20, 21, 22, 23, 24))


@check("readme-purpose")
def readme_purpose(submission: ReviewSubject) -> Results:
    """The README says what the workflow does.

    Headings, pictures, placeholders, and the lists of inputs and outputs do not count. A paragraph after those lists
    does. Where the author has written both lists, the finding is optional; the tables that `fix` adds leave it
    required. A text with hardly a word of the workflow's name, annotation and labels is for a person. So is a README
    that has neither half of the name's words nor half of all those words, as it may have been copied from another.

    Fails:
        README.md: "# Species counts"
    """
    workflow = submission.workflow
    if readme := submission.readme:
        if purpose := readme.purpose():
            opening, at = quoted(purpose[0][1][:LONGEST_QUOTE]), readme.at(purpose[0][0])
            text = " ".join(line for _, line in purpose)
            may_be_remark = purpose[-1][0] in readme.closing_lines and not _SAYS_WHAT_IT_DOES.search(text)
            if may_be_remark or workflow is None or not _is_about(text, workflow):
                yield unknown(f"only a reader can tell whether this gives the purpose: {opening}", at)
            elif not _is_written_for(readme, workflow):
                yield unknown(f"it has few of this workflow's words, and may be about another: {opening}", at)
            else:
                yield passed(f"it explains: {opening}", at)
        else:
            has_lists = readme.has_own_list("input") and readme.has_own_list("output")
            message = "the README does not say what the workflow does"
            yield Finding(message, readme.at(), severity="optional" if has_lists else None)


def _is_about(text: str, workflow: Workflow) -> bool:
    own = [workflow.name, str(workflow.metadata.get("annotation") or "")]
    own += [part.label or "" for part in workflow.labelled_parts()]
    return len(content_words(text) & content_words(" ".join(own))) >= _FEWEST_SHARED_WORDS


def _is_written_for(readme: Readme, workflow: Workflow) -> bool:
    """Workflows of one field share some words, so a README that was copied from another would pass ``_is_about``."""
    if share_of_words(readme, workflow.name) >= _LEAST_SHARE_OF_OWN_WORDS:
        return True
    labels = [part.label or "" for part in workflow.inputs] + [output.label or "" for output in workflow.outputs]
    description = " ".join([workflow.name, str(workflow.metadata.get("annotation") or ""), *labels])
    return share_of_words(readme, description) >= _LEAST_SHARE_OF_OWN_WORDS


@check("readme-inputs")
def readme_inputs(submission: ReviewSubject) -> Results:
    """The README covers the inputs and their formats.

    The item passes when the README names every input. One that says nothing about inputs is required to; single
    inputs that it leaves out are optional. The item is unverified where the README may describe them in other words,
    where "TODO" follows a label, where a parameter with a default is left out, and where no known format is named.

    Fails:
        README.md: This workflow drops the empty rows of a survey.
    """
    readme, workflow = submission.readme, submission.workflow
    if readme and workflow is None:
        yield lacking(submission, "workflow", (21, 22))
    elif readme and workflow:
        steps = [step for step in workflow.inputs if step.label]
        minor = {step.label or "" for step in steps if step.kind == "parameter" and not step.is_required}
        yield from _coverage(submission, readme, "input", [step.label or "" for step in steps], minor)
        formats = {str(name) for step in steps for name in as_list(step.definition.get("format") or [])}
        takes_data = any(step.kind != "parameter" for step in steps)
        if takes_data and not _names_a_format(readme, formats):
            yield unknown("no format that is known here is named for the input data", readme.at())


def _names_a_format(readme: Readme, own_formats: set[str]) -> bool:
    lower = readme.text.lower()
    if "format" in lower or "datatype" in lower:
        return True
    return bool(_FORMAT.search(lower)) or any(map(readme.line_naming, own_formats))


@check("readme-outputs")
def readme_outputs(submission: ReviewSubject) -> Results:
    """The README covers the outputs.

    The rules are those for inputs.

    Fails:
        README.md: This workflow drops the empty rows of a survey.
    """
    if submission.readme and submission.workflow:
        labels = [output.label for output in submission.workflow.outputs if output.label]
        yield from _coverage(submission, submission.readme, "output", labels, set())


def _coverage(submission: ReviewSubject, readme: Readme, topic: str, labels: list[str], minor: set[str]) -> Results:
    """Judge what the README says of the ``input`` or ``output`` labels. It need not name the ``minor`` ones."""
    found, total = coverage(readme, topic, labels), counted(len(set(labels)), topic)
    absent = [label for label in found.absent if label not in minor]
    section = readme.section_on(topic)
    sentence = None if section else readme.sentence_on(topic)
    at = readme.at(section.line if section else sentence)
    if not (section or sentence or len(found.named) + len(found.resembled) > len(absent)):
        from gxsmith.review.heuristics.readme_cues import line_that_may_describe

        if line := line_that_may_describe(readme, topic):
            text = quoted(readme.lines[line - 1].strip()[:LONGEST_QUOTE])
            yield unknown(f"only a reader can tell whether this describes the {topic}s: {text}", readme.at(line))
            return
        names = f": {listed(absent, _MOST_LABELS_LISTED)}" if absent else ""
        fix = Fix("unsafe", (AddSections(submission, (f"{topic}s",)),)) if labels and readme.can_be_extended else None
        yield Finding(f"the README does not describe the {topic}s{names}", at, facts={"labels": absent}, fix=fix)
    elif absent:
        message = f"the README does not name {len(absent)} of {total}: {listed(absent, _MOST_LABELS_LISTED)}"
        yield Finding(message, at, severity="optional", facts={"labels": absent})
    elif not labels:
        yield unknown(f"it speaks of {topic}s, and the workflow has no label to match with that", at)
    if found.resembled:
        first = readme.at(min(found.resembled.values()))
        yield unknown(f"it does not name {listed(found.resembled)}, though it may describe them in other words", first)
    if unfinished := {label: line for label, line in found.named.items() if readme.is_unfinished(line)}:
        yield unknown(f"it has a placeholder where it names {listed(unfinished)}", readme.at(min(unfinished.values())))
    if left_out := [label for label in found.absent if label in minor]:
        yield unknown(f"it does not name {listed(left_out)}; a person can tell if these are main parameters", at)
    if found.named:
        yield passed(f"it names {len(found.named)} of {total}: {listed(found.named)}", at)


@check("readme-links")
def readme_links(submission: ReviewSubject) -> Results:
    """The README links to a tutorial or other material, where there is some.

    A tutorial that the workflow itself cites is known to exist. With no link anywhere, the item is unverified.

    Fails:
        workflow > doc: This workflow filters counts to list species, as in https://training.galaxyproject.org/a.html
        README.md: This workflow drops the empty rows of a survey.
    """
    if (readme := submission.readme) is None:
        return
    metadata = submission.workflow.metadata if submission.workflow else {}
    if links := readme.links():
        addresses = list(dict.fromkeys(link for _, link in links))
        yield passed(
            f"it links to {listed(addresses, _MOST_LINKS_LISTED)}; the links were not followed", readme.at(links[0][0])
        )
    elif cited := _TUTORIAL_LINK.search(
        " ".join(str(metadata.get(key, "")) for key in ("annotation", "help", "report"))
    ):
        yield Finding(
            f"the README does not link to the tutorial {quoted(cited[0])}, which the workflow cites", readme.at()
        )
    else:
        yield unknown("it has no link, and whether a tutorial exists cannot be told offline", readme.at())


@check("readme-relatives")
def readme_relatives(submission: ReviewSubject) -> Results:
    """The README says how the workflow differs from similar ones in its repository.

    Two workflows are similar when they have at least half of their analysis tools in common.

    Fails:
        workflow > steps > Drop the header > tool_id: fastqc
        README.md: This workflow drops the empty rows of a survey.
        ../neighbour/neighbour.ga: '{"a_galaxy_workflow": "true", "steps": {"0": {"tool_id": "fastqc"}}}'
    """
    readme, workflow, repository = submission.readme, submission.workflow, submission.repository
    if readme is None:
        return
    if contrast := readme.contrast():
        yield passed(
            f"it compares workflows: {quoted(readme.lines[contrast - 1][:LONGEST_QUOTE])}", readme.at(contrast)
        )
    elif workflow is None:
        yield lacking(submission, "workflow")
    elif repository is None or repository.catalogue is None or not repository.is_whole:
        yield unknown("it compares no workflows, and no repository is at hand to look for similar ones", readme.at())
    else:
        tools = {step.tool.name for step in workflow.all_steps() if step.tool}
        relatives = repository.relatives(submission.real_folder, tools)
        if not relatives:
            yield skipped(
                f"of {counted(len(repository.tools), 'workflow')} in the repository, none in another folder is similar"
            )
        elif line := next(filter(None, (_mention(readme, relative) for relative in relatives)), None):
            yield passed(
                f"it names a similar workflow: {quoted(readme.lines[line - 1][:LONGEST_QUOTE])}", readme.at(line)
            )
        else:
            paths = [relative.path.as_posix() for relative in relatives]
            message = f"the README does not say how it differs from {listed(paths)}"
            yield Finding(
                f"{message}; the closest also uses {listed(relatives[0].shared, _MOST_TOOLS_LISTED)}",
                readme.at(),
                facts={"similar": paths},
            )


def _mention(readme: Readme, relative: Relative) -> int | None:
    """The line that names a workflow's folder or file. A name of one word could be an ordinary word."""
    names = (relative.path.parent.name, relative.path.name.partition(".")[0])
    return next(filter(None, (readme.line_naming(name) for name in names if re.search("[-_]", name))), None)
