"""``gxsmith hook``."""

from pathlib import Path

import click

from gxsmith.cli.options import PATH
from gxsmith.cli.output import finish

__all__ = ["command"]


@click.command("hook")
@click.argument("job", type=click.Choice(["validate", "review"]))
@click.argument("files", metavar="FILE...", nargs=-1, type=PATH)
@click.option("--base", metavar="REF", help="For review: the git branch, tag or commit with the earlier version.")
@click.option("--all", "count_all", is_flag=True, help="With --base, count the findings that were there before.")
@click.option("--profile", metavar="NAME", help="For review: the repository whose rules apply.")
def command(job: str, files: tuple[Path, ...], base: str | None, count_all: bool, profile: str | None) -> None:
    """Validate or review the workflows that changed files belong to.

    The pre-commit hooks run this. A FILE can be anything in a workflow's folder, such as its README or test data.
    Other files are passed over. Nothing is written, and the network is not used.

    \b
    Examples:
      gxsmith hook validate workflows/my-workflow/my-workflow-tests.yml
      git diff --name-only -z main | xargs -0 gxsmith hook review --base main
    """
    from gxsmith.render.review.terminal import reviews_text
    from gxsmith.render.validation import validation_text
    from gxsmith.review import review_submissions
    from gxsmith.review.sources.touched import touched_workflows
    from gxsmith.validation import validate_workflows

    if job == "validate" and (base or count_all or profile):
        raise click.UsageError("--base, --all and --profile are for review.")
    if not (workflows := touched_workflows(files, profile, only_primary=job == "review")):
        click.echo("None of these files belongs to a workflow.", err=True)
    elif job == "validate":
        results = validate_workflows(workflows)
        click.echo(validation_text(results))
        finish(failed=any(result.status == "fail" for result in results))
    else:
        reviews = review_submissions(workflows, base=base, count_all=count_all, profile=profile)
        click.echo(reviews_text(reviews, in_full=True), nl=False)
        finish(failed=any(review.required_fixes for review in reviews))
