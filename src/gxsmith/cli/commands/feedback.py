"""``gxsmith feedback``: triage a Foundry feedback ledger, and post the drafts that were confirmed."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from gxsmith.cli.options import PATH, format_option, output_option
from gxsmith.cli.output import finish

if TYPE_CHECKING:
    from gxsmith.feedback.posting.post import Post

__all__ = ["command"]


def _shared(function: Callable[..., None]) -> Callable[..., None]:
    decorators = [
        click.argument("ledgers", metavar="LEDGER...", nargs=-1, required=True, type=PATH),
        click.option("--redact", metavar="TERM", multiple=True, help="Also remove this name or word. Repeatable."),
        click.option("--public", metavar="NAME", multiple=True, help="Count this word or site as public. Repeatable."),
        click.option(
            "--decisions",
            metavar="FILE",
            type=PATH,
            help="A file of decisions, besides any foundry-feedback.decisions.yml beside a ledger.",
        ),
        format_option,
    ]
    for decorator in reversed(decorators):
        function = decorator(function)
    return function


@click.group("feedback")
def command() -> None:
    """Turn a Foundry feedback ledger into safe, confirmed issue drafts.

    \b
    Examples:
      gxsmith feedback report foundry-feedback.ledger.yml
      gxsmith feedback post foundry-feedback.ledger.yml --drafts foundry-issue-drafts.md
    """


@command.command()
@output_option("The folder for the two files.", type=PATH)
@click.option("--checkout", metavar="DIR", type=PATH, help="A copy of the Foundry's main branch, in place of GitHub.")
@click.option("--issues", metavar="FILE", type=PATH, help="The JSON of gh issue list, in place of GitHub.")
@click.option("--offline", is_flag=True, help="Never contact GitHub. A cluster that cannot be checked gets no draft.")
@_shared
def report(ledgers: tuple[Path, ...], folder: Path, form: str, **options: Any) -> None:
    """Write foundry-run-review.md and foundry-issue-drafts.md. Nothing is posted.

    \b
    Examples:
      gxsmith feedback report run/foundry-feedback.ledger.yml -o run
      gxsmith feedback report runs/*/foundry-feedback.ledger.yml --redact "Project Heron"
      gxsmith feedback report ledger.yml --offline --checkout foundry --issues issues.json
    """
    from gxsmith.feedback.report import report_feedback
    from gxsmith.render.feedback import report_json, report_text

    result = report_feedback(ledgers, folder, **options)
    click.echo(report_json(result) if form == "json" else report_text(result))
    click.echo(f"Wrote {', '.join(file.name for file in result.files)}. Nothing was posted.", err=True)


@command.command()
@click.option("--drafts", metavar="FILE", type=PATH, required=True, help="The drafts that report wrote.")
@click.option("--confirm", metavar="DIGEST", multiple=True, help="Send the draft with this digest. Repeatable.")
@click.option("--user", metavar="NAME", help="The name in the attribution line; by default the token's owner.")
@_shared
def post(ledgers: tuple[Path, ...], drafts: Path, confirm: tuple[str, ...], form: str, **options: Any) -> None:
    """Show each draft with its digest, send those that you confirm, and record them in the ledger.

    At a terminal it asks about each draft. Elsewhere it sends only what --confirm names. The token comes from
    GITHUB_TOKEN or GH_TOKEN. Exit code 1 means that a draft failed, or that none was confirmed.

    \b
    Examples:
      gxsmith feedback post ledger.yml --drafts foundry-issue-drafts.md
      gxsmith feedback post ledger.yml --drafts foundry-issue-drafts.md --confirm 3f6c0a1be2d94c57
    """
    from gxsmith.feedback.posting.post import post_feedback
    from gxsmith.render.feedback import outcome_text, post_text, posts_json

    def ask(candidate: "Post") -> bool:
        click.echo(post_text(candidate))
        return click.confirm(f"Send draft {candidate.draft.number}, exactly as shown?", err=True)

    asking = not confirm and form == "text" and sys.stdin.isatty() and sys.stdout.isatty()
    posts = post_feedback(ledgers, drafts, confirm=confirm, ask=ask if asking else None, **options)
    if form == "json":
        click.echo(posts_json(posts))
    elif not asking:
        for each in posts:
            if each.digest in confirm or (not confirm and each.outcome == "unconfirmed"):
                click.echo(post_text(each))
    if form == "text":
        for each in posts:
            click.echo(outcome_text(each), err=each.outcome == "failed")
    waiting = not confirm and any(each.outcome == "unconfirmed" for each in posts)
    if waiting and not asking:
        click.echo("Nothing was sent. To send a draft, run again and pass its digest to --confirm.", err=True)
    failed = any(each.outcome == "failed" and (not confirm or each.digest in confirm) for each in posts)
    finish(failed=failed or (waiting and not any(each.outcome in ("posted", "found") for each in posts)))
