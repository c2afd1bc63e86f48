"""``gxsmith edit``."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import click
from click.shell_completion import CompletionItem

from gxsmith.cli.updating import UpdatingCommand, run_update, update_options

__all__ = ["command"]

_STEP_KEYS = ("step", "before", "after", "within", "name")


def _split(words: Sequence[str]) -> tuple[list[Path], str | None, list[str]]:
    """The paths, the kind and the pairs. The kind is the last word before the first pair, or the last of all."""
    first_pair = next((at for at, word in enumerate(words) if "=" in word and not Path(word).exists()), len(words))
    if first_pair < 2:
        return [Path(word) for word in words[:first_pair]], None, []
    return [Path(word) for word in words[: first_pair - 1]], words[first_pair - 1], list(words[first_pair:])


def _complete(context: click.Context, _: click.Parameter, typed: str) -> list[CompletionItem]:
    """Files and kinds, then the kind's keys, and after ``KEY=`` the workflow's labels."""
    from gxsmith.edit.changeset.command_line import keys_of
    from gxsmith.edit.kinds import KINDS

    words = list(context.params.get("words") or ())
    kind = next((word for word in words[1:] if word in KINDS), None)
    if kind is None:
        kinds = [CompletionItem(name) for name in sorted(KINDS) if words and name.startswith(typed)]
        return kinds or [CompletionItem(typed, type="file")]
    key, equals, _rest = typed.partition("=")
    offers = (
        [f"{key}={label}" for label in _labels(Path(words[0]), key)] if equals else [f"{k}=" for k in keys_of(kind)]
    )
    return [CompletionItem(offer) for offer in offers if offer.startswith(typed)]


def _labels(path: Path, key: str) -> list[str]:
    from gxsmith.errors import GxsmithError
    from gxsmith.workflow import load_workflow

    with suppress(GxsmithError):
        workflow = load_workflow(path)
        if key == "output":
            return [output.label for output in workflow.outputs if output.label]
        if key == "input" or key in _STEP_KEYS:
            return [step.label for step in (workflow.inputs if key == "input" else workflow.steps) if step.label]
    return []


@click.command("edit", cls=UpdatingCommand)
@click.argument("words", metavar="PATH... KIND KEY=VALUE...", nargs=-1, required=True, shell_complete=_complete)
@update_options
def command(words: tuple[str, ...], **options: Any) -> None:
    """Make one edit, given on the line, as update does.

    KIND and its keys are those of a change-set; gxsmith explain KIND lists them. A value is text. Where a key takes
    a list or a mapping, write that as in YAML. The anchor {tool: T, all: true} means every such step, at any depth.

    \b
    Examples:
      gxsmith edit my-workflow.ga relabel output="Top species" to="Commonest species"
      gxsmith edit workflows/ change-parameter step="{tool: multiqc, all: true}" parameter=export value=true
    """
    from gxsmith.edit.changeset.command_line import changeset_from_words

    paths, kind, pairs = _split(words)
    if kind is None:
        raise click.UsageError("Give a workflow or folder, then the kind of edit, and then KEY=VALUE pairs.")
    run_update(paths, changeset_from_words(kind, pairs), **options)
