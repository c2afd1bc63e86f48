"""``gxsmith review``."""

from pathlib import Path

import click

from gxsmith.render.review_files import FORMATS, render_reviews, review_files
from gxsmith.review import review_submissions
from gxsmith.review.policy import POLICY

__all__ = ["command"]


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("-o", "--output", metavar="FILE|DIR|-", help="Where the review goes. - is standard output.")
@click.option(
    "--format",
    "form",
    type=click.Choice(list(FORMATS)),
    default="markdown",
    help="Markdown, the default, is written to galaxy-workflow-review.md. The others are printed.",
)
@click.option("--base", metavar="REF", help="The git branch, tag or commit that holds the earlier version.")
@click.option(
    "--test-result",
    metavar="FILE",
    type=click.Path(path_type=Path),
    help="A workflow-test-result.json, or Planemo's JSON report.",
)
@click.option(
    "--profile",
    type=click.Choice(list(POLICY.profiles), case_sensitive=False),
    help="The repository whose rules apply. By default it is worked out from the submission.",
)
def command(
    paths: tuple[Path, ...],
    output: str | None,
    form: str,
    base: str | None,
    test_result: Path | None,
    profile: str | None,
) -> None:
    """Review workflows against IWC's checklist.

    A PATH is a workflow file, a folder to search, or a Foundry run folder. No test is run, and the network is not
    used. The exit code is 1 when a review has required fixes.

    \b
    Examples:
      gxsmith review workflows/my-workflow
      gxsmith review my-workflow --base origin/main --test-result tool_test_output.json
      gxsmith review workflows --format json
      gxsmith review my-workflow --format html -o review.html
    """
    reviews = review_submissions(
        paths, base=base, test_result=test_result, profile=profile, keep_workflows=form == "html"
    )
    if output == "-" or (output is None and form != "markdown"):
        text = render_reviews(reviews, form)
        click.echo(text if form == "text" else text.encode(errors="backslashreplace"), nl=False)
    else:
        from gxsmith.document.files import write_files
        from gxsmith.render.review_terminal import reviews_text

        files = review_files(reviews, form, output or ".")
        write_files(files)
        click.echo(reviews_text(reviews), nl=False)
        first = next(iter(files))
        click.echo(f"Wrote {first}" + (f" and {len(files) - 1} more" if len(files) > 1 else ""), err=True)
    if any(review.findings_of("required") for review in reviews):
        raise SystemExit(1)
