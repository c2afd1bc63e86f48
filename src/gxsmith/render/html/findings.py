"""The wording of findings on a page: commands set as code, and what each check asks for."""

import re

from markupsafe import Markup, escape

__all__ = ["check_titles", "with_code"]

# In `run `gxsmith fix` on "a `b`"`, the command is code. The label is the user's text, and keeps its backticks.
_QUOTED_OR_CODE = re.compile(r'"[^"]*"|`([^`"]+)`')


def with_code(text: str) -> Markup:
    """A message or hint as HTML, with each part between backticks in a ``code`` element."""
    pieces, done = [], 0
    for match in _QUOTED_OR_CODE.finditer(text):
        if match[1]:
            pieces += [escape(text[done : match.start()]), Markup("<code>{}</code>").format(match[1])]
            done = match.end()
    return Markup().join([*pieces, text[done:]])


def check_titles() -> dict[str, str]:
    """What each check asks for, in a sentence."""
    from gxsmith.render.checks import all_checks

    return {check.id: check.manual.title for checks in all_checks().values() for check in checks}
