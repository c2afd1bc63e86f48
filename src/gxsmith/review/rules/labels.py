"""Items 10 to 14 and 19: the annotation, and the names that users see."""

import re
from collections.abc import Iterator

from gxsmith.document import Place
from gxsmith.errors import Location, quoted
from gxsmith.phrases import counted, listed
from gxsmith.review.heuristics import wording
from gxsmith.review.heuristics.plain_words import Speller
from gxsmith.review.obstacles import LabelObstacles
from gxsmith.review.rules.base import Results, check, fix_if, lacking, passed, skipped
from gxsmith.review.submission import Submission
from gxsmith.submission.readme import README
from gxsmith.validation.finding import Finding
from gxsmith.workflow import Output, Source, Step

__all__: list[str] = []

_ANNOTATION_HINT = 'write "This workflow runs ... to generate ..."'
_GALAXY_NAME = re.compile(
    r"^(?:(?:imported: |copy of )+|workflow constructed from history|unnamed workflow)|\(imported from [^()]*+\)",
    re.IGNORECASE,
)


@check("annotation-content")
def annotation_content(submission: Submission) -> Results:
    """The annotation says briefly what the workflow does and what it produces.

    A missing annotation is required. One that seems too thin, or runs past 150 words, is optional.

    Fails:
        workflow > doc: <removed>
    """
    workflow = submission.workflow
    if workflow is None:
        yield lacking(submission, "workflow", (10, 11, 12, 13, 14))
        return
    text, at = _annotation(submission), workflow.at("annotation")
    if not text:
        yield Finding("the workflow has no annotation", at, hint=_ANNOTATION_HINT)
    elif not wording.describes(text, workflow.name):
        message = f"the annotation {quoted(_start(text))} does not give both what is done and what comes out"
        yield Finding(message, at, hint=_ANNOTATION_HINT, severity=None if len(text.split()) < 3 else "optional")
    elif len(text.split()) > 150:
        message = f"the annotation runs to {len(text.split())} words, and should be short"
        yield Finding(message, at, hint="move the details to the README", severity="optional")
    else:
        yield passed(f"it names an action and a result in {len(text.split())} words: {quoted(_start(text))}", at)


@check("annotation-opening")
def annotation_opening(submission: Submission) -> Results:
    """The annotation opens with "This workflow" and a verb.

    Fails:
        workflow > doc: Filters a table of counts to generate a list of the species that were seen.
    """
    if submission.workflow:
        text, at = _annotation(submission), submission.workflow.at("annotation")
        opening = quoted(" ".join(text.split()[:5]))
        if wording.opens_in_style(text):
            yield passed(f"it opens with {opening}", at)
        else:
            start = f"the annotation opens with {opening}" if text else "the annotation is empty"
            yield Finding(f'{start}; IWC\'s style is "This workflow performs ..."', at)


def _annotation(submission: Submission) -> str:
    return str(submission.workflow.metadata.get("annotation") or "").strip() if submission.workflow else ""


def _start(text: str) -> str:
    return text if len(text) <= 160 else text[:157].rstrip() + "..."


def _faults(name: str) -> Iterator[tuple[str, bool, str | None]]:
    """What is wrong with a name, whether a reviewer would insist, and the name that would mend it."""
    if "_" in name:
        better = wording.without_underscores(name)
        yield "has an underscore", better != name, " ".join(better.split()) if better != name else None
    elif dashed := wording.needless_dashes(name):
        yield (
            "has dashes where spaces belong",
            dashed[0] == name.strip(),
            name.replace(dashed[0], dashed[0].replace("-", " ")),
        )
    elif short := wording.abbreviations(name):
        yield f"abbreviates {listed(short)}", False, None
    elif name != name.strip():
        yield "starts or ends with a space", False, name.strip()


def _name_findings(
    speller: Speller,
    what: str,
    name: str,
    at: Place,
    step: Step | None,
    output: Output | None = None,
    obstacles: LabelObstacles | None = None,
) -> Iterator[Finding]:
    outer = step.workflow.parent if step else None
    for fault, is_required, better in _faults(name):
        if outer and not is_required:
            continue
        where = f" in {outer.full_title}" if outer else ""
        severity = None if is_required and not outer else "optional"
        better = better and speller.readable(name, better)
        hint = f"write {quoted(better)}" if better else "use plain words"
        facts = {"label": name, "suggestion": better}
        obstacle = obstacles.against(step, is_output=output is not None) if obstacles and step else None
        if obstacle:
            hint += f" by hand, since {obstacle}"
        fix = fix_if(better and not obstacle)
        yield Finding(f"{what} {quoted(name)}{where} {fault}", at, step, hint, severity, output, facts, fix=fix)


@check("input-name")
def input_name(submission: Submission) -> Results:
    """Every input has a label that reads as plain words.

    A missing label, an underscore, or a label made of dashed words is required. A clipped word such as `qual` is
    optional. So is the underscore of an accession, and anything inside a subworkflow, which the run form hides.

    Fails:
        workflow > inputs > count_table: {type: data}
    """
    if (workflow := submission.workflow) is None:
        return
    speller, obstacles = Speller(workflow), LabelObstacles(submission)
    for step in workflow.all_steps():
        if step.is_input and step.label:
            yield from _name_findings(speller, "the input", step.label, step.at("label"), step, None, obstacles)
        elif step.is_input and step.workflow is workflow:
            yield Finding(
                f"{step.title} has no label", step.at("label"), step, "give it one, as tests and users go by it"
            )
    labels = [step.label for step in workflow.inputs if step.label]
    text = f"examined {counted(len(labels), 'input label')} and {counted(len(workflow.outputs), 'output label')}"
    yield passed(
        f"{text}: {listed(labels)}" if labels else text, workflow.inputs[0].at() if workflow.inputs else workflow.at()
    )


@check("workflow-name")
def workflow_name(submission: Submission) -> Results:
    """The workflow has a name that reads as plain words.

    Words that Galaxy adds on import or on copying, such as "imported:", count against it too.

    Fails:
        workflow > label: species_counts
    """
    if (workflow := submission.workflow) is None:
        return
    name, at = workflow.name, workflow.at("name")
    if not name.strip():
        yield Finding("the workflow has no name", at)
    elif match := _GALAXY_NAME.search(name):
        message = f"the name {quoted(name)} holds {quoted(match[0].strip())}, which Galaxy put there"
        own = _GALAXY_NAME.sub("", name).strip() if "workflow" not in match[0].lower() else None
        yield Finding(message, at, facts={"label": name, "suggestion": own}, fix=fix_if(own))
    else:
        yield from _name_findings(Speller(workflow), "the name", name, at, None)
        yield passed(f"examined the name {quoted(name)}", at)


@check("output-name")
def output_name(submission: Submission) -> Results:
    """Every promoted output has a label that reads as plain words.

    The rules are those for inputs. An input that Galaxy's export marks as an output needs no label.

    Fails:
        workflow > outputs > seen_species: {outputSource: Drop the header/out_file1}
    """
    if (workflow := submission.workflow) is None:
        return
    speller, obstacles = Speller(workflow), LabelObstacles(submission)
    for level in workflow.walk():
        for output in level.outputs:
            step = output.source.step
            if output.label:
                yield from _name_findings(
                    speller, "the output", output.label, output.at("label"), step, output, obstacles
                )
            elif level is workflow and _is_result(output.source):
                message = f"the output of {output.source.title} has no label"
                fix = fix_if(step and not obstacles.against(step, is_output=True))
                yield Finding(
                    message, output.at("label"), step, "label it, or stop promoting it", output=output, fix=fix
                )
    if labels := [output.label for output in workflow.outputs if output.label]:
        yield passed(f"examined all {counted(len(labels), 'label')}: {listed(labels)}", workflow.outputs[0].at("label"))
    else:
        yield skipped("the workflow has no labelled output", workflow.at("steps"))


def _is_result(source: Source) -> bool:
    """Whether a port exists and holds something new. Galaxy's export promotes inputs, also through subworkflows."""
    step = source.step
    if step and step.subworkflow:
        inner = step.subworkflow.output_named(source.port)
        return inner is not None and _is_result(inner.source)
    return step is not None and not step.is_input


@check("plural-modifier")
def plural_modifier(submission: Submission) -> Results:
    """A term that modifies a noun is singular: "long-read assembly", but "assembly of long reads".

    Folder and file names, the workflow's name, annotation and labels, and the README are searched.

    Fails:
        workflow > label: Long-reads assembly
    """
    texts: list[tuple[str, Place | Location]] = [(submission.descriptor.name, Location(str(submission.descriptor)))]
    texts.append((submission.folder_name or "", submission.at("")))
    if workflow := submission.workflow:
        texts += [(workflow.name, workflow.at("name")), (_annotation(submission), workflow.at("annotation"))]
        parts: list[Step | Output] = [*workflow.inputs, *workflow.outputs]
        texts += [(part.label, part.at("label")) for part in parts if part.label]
    if (readme := submission.readme) and wording.plural_modifiers(readme.text):
        texts += [(re.sub(r"https?://\S+", "", line), readme.at(n)) for n, line in enumerate(readme.lines, 1)]
    for text, at in texts:
        for phrase, singular in wording.plural_modifiers(text):
            facts = {"text": phrase, "suggestion": singular}
            yield Finding(f"{quoted(phrase)} has a plural modifier", at, hint=f"write {quoted(singular)}", facts=facts)
    if workflow is None:
        yield lacking(submission, "workflow")
    elif readme is None and not submission.lacks(README):
        yield lacking(submission, "readme")
    else:
        where = "the names, the annotation and the labels" + (", and the README," if readme else "")
        yield passed(f'searched {where} for plurals such as "short-reads" before a noun', workflow.at("name"))
