"""Tell whether a licence lets anyone use a workflow, in teaching and for profit."""

import re
from typing import Any

from gxsmith.patterns import lazy_regex
from gxsmith.review.words import words

__all__ = ["allows_any_use"]

_ADDRESS = lazy_regex(r"https?://(?:spdx|opensource)\.org/licenses?/")
"""What stands before the identifier in ``https://spdx.org/licenses/MIT.html``."""
_OPERATOR = lazy_regex(r"[\s)](?:AND|OR|WITH)[\s(]", re.IGNORECASE)
"""The ``OR`` of ``MIT OR Apache-2.0``."""
_VERSION = lazy_regex(r"(?:-?v?\d(?:\.\d)*)?(?:-only|-or-later|\+)?(?:-licen[sc]e)?")
"""What may follow a family's name: the ``-3.0-or-later`` of ``gpl-3.0-or-later``."""
_WORD = lazy_regex(r"\w+")


def allows_any_use(expression: str) -> bool | None:
    """The answer for an SPDX identifier, expression or address. None when the licence is not known here."""
    text = expression.strip().removesuffix(".html")
    if "/" in text:
        text = _ADDRESS.sub("", text)
    is_one_word = len(text.split()) == 1 and "(" not in text  # as most are, which spares compiling the pattern
    operator = None if is_one_word else _OPERATOR.search(text)
    if operator is None:
        return _judge_name(text)
    from license_expression import ExpressionError, Licensing  # slow to import, so a single identifier does without

    try:
        answer = _judge_expression(Licensing().parse(text))  # SPDX's index is slow to build, and tells no terms
    except (ExpressionError, IndexError, RecursionError):  # IndexError is its answer to "()"
        return _judge_name(text)
    if answer is None and not operator[0].isupper():  # prose, such as "academic or non-commercial use"
        return _judge_name(text)
    return answer


def _judge_expression(node: Any) -> bool | None:
    """``OR`` needs one licence that allows any use, and ``AND`` needs all of them to."""
    from license_expression import OR, LicenseSymbol, LicenseWithExceptionSymbol

    if isinstance(node, LicenseWithExceptionSymbol):
        if _judge_name(node.exception_symbol.key) is False:
            return False
        return _judge_name(node.license_symbol.key)
    if isinstance(node, LicenseSymbol):
        return _judge_name(node.key)
    answers = {_judge_expression(operand) for operand in node.args}
    deciding = isinstance(node, OR)
    if deciding in answers:
        return deciding
    return None if None in answers else not deciding


def _judge_name(written: str) -> bool | None:
    name = "-".join(written.lower().replace("(", "").replace(")", "").split())
    dashed = "-".join(["", *_WORD.findall(name), ""])
    if name in words("no_license") or name.startswith(words("restricted_licenses")):
        return False
    if any(f"-{word}-" in dashed for word in words("restricting_words")):
        return False
    if any(name.startswith(family) and _VERSION.fullmatch(name, len(family)) for family in words("free_licenses")):
        return True
    return None
