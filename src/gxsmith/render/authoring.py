"""A first test, and the strength of tests, for the terminal."""

import shlex
from collections.abc import Iterator
from typing import TYPE_CHECKING

from gxsmith.errors import Location, quoted
from gxsmith.phrases import listed
from gxsmith.render.terminal import shown

if TYPE_CHECKING:
    from gxsmith.testrun.authoring.outline import Outline
    from gxsmith.testrun.authoring.strength import OutputStrength, Strength

__all__ = ["render_outline", "render_strength"]

_MOST_ELEMENTS_NAMED = 3


def render_outline(outline: "Outline") -> str:
    """What was written, what is still missing, and the next command."""
    command = f"gxsmith test {shlex.quote(outline.workflow_path)}"
    lines = [f"{outline.tests_path} has one test, which sets {listed(outline.inputs) or 'no input'}"]
    lines += [f"copied {path}" for path in outline.copied]
    lines += [f"note: {note}" for note in outline.notes]
    lines += [f"missing: {missing.title}: {missing.remedy}" for missing in outline.missing]
    lines.append("missing: checks of the outputs")
    if outline.missing:
        lines.append(f"next: run `{command} --init` again with the missing inputs")
    else:
        lines.append(f"next: `{command} --record --galaxy-url URL` writes them from a run")
    return "\n".join(map(shown, lines))


def render_strength(strength: "Strength") -> str:
    """A line for each output of each test, and then the outputs whose checks notice nothing."""
    lines = [
        f"{Location(strength.tests_path, output.line)}: test {output.test}: {_verdict(output)}"
        for output in strength.outputs
    ]
    total = f"the checks notice {strength.noticed} of {strength.tried} damaged copies of the outputs"
    if strength.unguarded:
        lines.append(f"weak: {total}, and nothing that happens to {listed(strength.unguarded)}")
        lines.append("  hint: --record writes checks for an output that has none, and --renew LABEL adds to others")
    else:
        lines.append(total)
    return "\n".join(map(shown, lines))


def _verdict(output: "OutputStrength") -> str:
    title = f"output {quoted(output.output)}"
    if output.not_tried:
        return f"{title} was not tried: {output.not_tried}"
    if not output.noticed:
        return f"{title}: its checks notice nothing"
    missed = "; ".join(_missed(output))
    return f"{title}: its checks notice {output.noticed} of {len(output.trials)}" + (missed and f", and miss: {missed}")


def _missed(output: "OutputStrength") -> Iterator[str]:
    elements: dict[str, list[str]] = {}
    for trial in output.trials:
        if not trial.noticed:
            elements.setdefault(trial.damage, []).append("/".join(trial.element))
    for damage, names in elements.items():
        named = [name for name in names if name]
        yield f"{damage} (in {listed(named, _MOST_ELEMENTS_NAMED)})" if named else damage
