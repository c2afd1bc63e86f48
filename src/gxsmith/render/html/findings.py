"""The text of a finding as HTML, with its commands set as code."""

import re

from markupsafe import Markup, escape

__all__ = ["with_code"]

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
