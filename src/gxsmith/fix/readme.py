"""Tables of inputs and outputs for a README, made only from what the workflow says."""

from pathlib import Path

from gxsmith.errors import quoted
from gxsmith.fix.bench import Bench
from gxsmith.review.heuristics.plain_words import Speller
from gxsmith.submission.readme import README, editor

__all__ = ["add_tables", "follow_in_readme"]


def add_tables(bench: Bench) -> None:
    """Write a README, or add the sections that one lacks."""
    blocks, changes = [], []
    path, is_shared = bench.folder / README, len(bench.reviews) > 1
    for submission, findings in bench.fixable("readme-missing", "readme-inputs", "readme-outputs"):
        workflow, checks = submission.workflow, {finding.check for finding in findings}
        assert workflow is not None
        name = workflow.name or submission.descriptor.name
        if submission.readme:
            path = Path(submission.readme.name)
        else:
            blocks.append(editor.introduction(workflow, name))
            changes.append("written from the workflow's annotation, inputs and outputs")
        owner = name if is_shared and submission.readme else None
        sections = {
            "inputs": editor.inputs_section(workflow, owner),
            "outputs": editor.outputs_section(workflow, Speller(workflow).for_step, owner),
        }
        for topic, section in sections.items():
            if section and checks & {"readme-missing", f"readme-{topic}"}:
                blocks.append(section)
                if submission.readme:
                    changes.append(f"added a table of the {topic}")
    if blocks:
        bench.put(path, editor.append_blocks(bench.patch.read(path) or "", blocks), *changes)


def follow_in_readme(bench: Bench) -> None:
    """Rename the mentions of old labels, unless workflows of the folder gave one label different new names."""
    readme = bench.reviews[0][0].readme
    if readme is None:
        return
    new_names: dict[str, set[str]] = {}
    for labels in bench.labels.values():
        for (_, old), new in labels.items():
            new_names.setdefault(old, set()).add(new)
    agreed = {old: new.pop() for old, new in new_names.items() if len(new) == 1}
    text, renamed = editor.rename_labels(bench.patch.read(Path(readme.name)) or "", agreed)
    if renamed:
        bench.put(Path(readme.name), text, *(f"{quoted(old)} is now {quoted(new)}" for old, new in renamed.items()))
