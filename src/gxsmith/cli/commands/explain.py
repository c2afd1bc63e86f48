"""``gxsmith explain``."""

import click

from gxsmith.errors import GxsmithError, quoted, suggest

__all__ = ["command"]


def _topics() -> dict[str, tuple[str, str]]:
    from gxsmith.render.checks import all_checks, check_markdown
    from gxsmith.render.kinds import kind_topics

    checks = {c.id: (c.manual.title, check_markdown(c)) for group in all_checks().values() for c in group}
    return dict(sorted(checks.items())) | kind_topics()


def _complete(ctx: click.Context, parameter: click.Parameter, start: str) -> list[str]:
    return [name for name in _topics() if name.startswith(start)]


@click.command("explain")
@click.argument("name", metavar="[CHECK]", required=False, shell_complete=_complete)
def command(name: str | None) -> None:
    """Say what a check asks and why, or which keys a kind of edit has.

    Without a name, list them all.

    \b
    Examples:
      gxsmith explain assertion-hidden
      gxsmith explain rewire
    """
    topics = _topics()
    if name is None:
        click.echo("\n".join(f"{topic:30} {title}" for topic, (title, _) in topics.items()))
    elif name in topics:
        click.echo(topics[name][1])
    else:
        hint = suggest(name, topics) or "gxsmith explain lists them"
        raise GxsmithError(f"there is no check or kind of edit {quoted(name)}", hint=hint)
