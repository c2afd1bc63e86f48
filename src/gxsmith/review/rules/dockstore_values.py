"""What Dockstore itself demands of ``.dockstore.yml``, beyond Planemo's lint."""

from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex
from gxsmith.review.rules.base import Results, check
from gxsmith.review.subject import ReviewSubject
from gxsmith.validation.finding import Finding
from gxsmith.workflow.state import TRUTH

__all__: list[str] = []

_NAME = lazy_regex(r"(?!.{257})[A-Za-z0-9]++(?:[-_][A-Za-z0-9]++)*")  # main, or short-reads_v2


@check("dockstore-values")
def dockstore_values(submission: ReviewSubject) -> Results:
    """Dockstore accepts `.dockstore.yml`.

    It refuses a repeated key, and an entry's name with anything but letters, digits, and inner dashes or underscores.
    A `publish` or `latestTagAsDefault` that is neither true nor false is optional.

    Fails:
        .dockstore.yml > workflows > 0 > name: top-species-v0.1
    """
    if submission.dockstore is None:
        return
    for repeated in submission.dockstore.document.repeated_keys():
        message = f"the key {quoted(repeated.route[-1])} is repeated, so Dockstore refuses the file"
        yield Finding(message, repeated.overridden_at, hint=f"keep either this one or that of line {repeated.at.line}")
    for listing in submission.dockstore.listings:
        name = (listing.place / "name").value
        is_linted = submission.profile.lint and " " in str(name)  # ci-dockstore reports it
        if isinstance(name, str) and not is_linted and not _NAME.fullmatch(name):
            hint = "use up to 256 letters and digits, with single dashes or underscores between them"
            yield Finding(f"Dockstore refuses the name {quoted(name)}", listing.place / "name", hint=hint)
        for key in ("publish", "latestTagAsDefault"):
            at = listing.place / key
            if at.value is not None and str(at.value).lower() not in TRUTH:
                yield Finding(
                    f"{quoted(key)} is {quoted(at.value)}, and must be true or false", at, severity="optional"
                )
