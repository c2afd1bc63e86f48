"""Read a step's ``when`` expression, without evaluating it.

Galaxy takes it as a CWL expression. The result has to be true or false, and anything else fails the run.
"""

import re

from msgspec import Struct

from gxsmith.workflow.mentions import names_along

__all__ = ["Condition", "read_condition"]

_USUAL = "$(inputs.when)"
_FROM_GALAXY_23 = "${inputs.when}"

# Few workflows have other expressions than those, so these patterns are compiled on first use.
# inputs.when, !inputs.skip, inputs["Run it"]
_READ = r"""(?P<not>!?)\s*inputs\s*(?:\.\s*(?P<name>\w+)|\[\s*(["'])(?P<quoted>[^"']*)\3\s*\])"""
# inputs.reads !== null, inputs.queries[0].input2 == null, inputs["queries_0|input2"] != null
_NULL_TEST = r"""inputs(?:(?P<path>(?:\.\w+|\[\d+\])+)|\["(?P<flat>[^"]+)"\])\s*(?P<operator>[!=])==?\s*null"""
# return inputs.when;
_RETURN = r"return\b\s*(?P<result>[^;]*);?"
# "true", 1, null
_OTHER_LITERAL = r""""[^"]*"|'[^']*'|-?[\d.]+|null|undefined"""
# A quoted text, or one bracket.
_TOKEN = r""""(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|[(){}]"""
_CLOSING = {"(": ")", "{": "}"}


class Condition(Struct, frozen=True):
    """What can be told of an expression. All is unset for JavaScript that does more than look at one input."""

    fault: str | None = None
    """Why it can never be true or false."""
    reads: str | None = None
    """The input whose value is the result."""
    needs: str | None = None
    """The input whose presence is the result."""
    is_negated: bool = False
    constant: bool | None = None


def read_condition(expression: str) -> Condition:
    """Such as ``$(inputs.when)``, ``$(!inputs.skip)`` or ``${ return inputs.when; }``."""
    if expression in (_USUAL, _FROM_GALAXY_23):
        return Condition(reads="when")
    text = expression.strip()
    if not text.startswith(("$(", "${")):
        return Condition("it is plain text, and an expression is written as $(...)")
    end = _closing_bracket(text)
    if end is None:
        return Condition("its bracket is never closed")
    if end < len(text) - 1:
        return Condition("text follows its closing bracket, which makes the result a text")
    code = text[2:-1].strip()
    if text[1] == "(":
        return _result(code)
    if "return" not in code:
        return Condition("a ${...} block has no result without a return")
    returned = re.fullmatch(_RETURN, code)
    return _result(returned["result"].strip()) if returned else Condition()


def _result(code: str) -> Condition:
    if code in ("true", "false"):
        return Condition(constant=code == "true")
    if not code or re.fullmatch(_OTHER_LITERAL, code):
        return Condition("its result is neither true nor false")
    if code.isidentifier():
        return Condition(f"{code} is not defined; an input is read as inputs.{code}")
    if read := re.fullmatch(_READ, code):
        return Condition(reads=read["name"] or read["quoted"], is_negated=bool(read["not"]))
    if test := re.fullmatch(_NULL_TEST, code):
        name = test["flat"] or [flat for flat, _ in names_along(test["path"])][-1]
        return Condition(needs=name, is_negated=test["operator"] == "=")
    return Condition()


def _closing_bracket(text: str) -> int | None:
    """Where the bracket that follows the leading ``$`` is closed."""
    opening, level = text[1], 0
    for token in re.finditer(_TOKEN, text):
        if token[0] == opening:
            level += 1
        elif token[0] == _CLOSING[opening]:
            level -= 1
        if level == 0:
            return token.start()
    return None
