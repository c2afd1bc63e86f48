"""Work out the plain Python expressions that a tool has in ``<filter>``, without running them.

simpleeval walks the syntax tree, and is given only comparisons, a few functions and a few methods that read.
"""

import ast
import warnings
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from typing import Any, NoReturn

__all__ = ["UNKNOWN", "ExpressionFailed", "truth_of"]

_LONGEST = 5000
"""The most characters of an expression that is worked out."""
_FUNCTIONS = {function.__name__: function for function in (all, any, bool, float, int, len, str)}
_METHODS: dict[type, set[str]] = {
    dict: {"get", "items", "keys", "values"},
    list: {"count", "index"},
    str: {"count", "endswith", "find", "lower", "lstrip", "rstrip", "split", "startswith", "strip", "upper"},
}
_ARITHMETIC = (ast.Mult, ast.Pow, ast.Mod, ast.LShift, ast.Add)
"""The operators that can make a large value from small ones."""


class ExpressionFailed(Exception):
    """Python would raise an error for this expression, as it does for a name that is in another case."""


class _Undecided(Exception):
    """The result depends on something that is not known."""


class _Unknown:
    """A value that only a run can tell. Any use of it ends the evaluation."""

    def _refuse(self, *_: object) -> NoReturn:
        raise _Undecided

    __bool__ = __contains__ = __getitem__ = __iter__ = __len__ = __str__ = __int__ = __float__ = _refuse
    __eq__ = __ne__ = __lt__ = __le__ = __gt__ = __ge__ = __hash__ = _refuse


UNKNOWN = _Unknown()


def truth_of(expression: str, names: Mapping[str, Any]) -> bool | None:
    """Whether an expression is true for these values. None if that cannot be worked out. May raise ExpressionFailed."""
    if len(expression) > _LONGEST:
        return None
    try:
        return _truth(_parsed(expression.strip()), _evaluator(names))
    except (RecursionError, MemoryError):
        return None


@lru_cache(maxsize=1024)
def _parsed(expression: str) -> ast.expr:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(expression, mode="eval").body
    except (SyntaxError, ValueError):
        raise ExpressionFailed from None


def _truth(node: ast.expr, evaluate: Callable[[ast.expr], bool | None]) -> bool | None:
    """``and``, ``or`` and ``not`` are followed here, so that ``unknown and False`` is still false."""
    if isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not):
        inner = _truth(node.operand, evaluate)
        return None if inner is None else not inner
    if not isinstance(node, ast.BoolOp):
        return evaluate(node)
    deciding = isinstance(node.op, ast.Or)
    is_certain = True
    for operand in node.values:
        try:
            truth = _truth(operand, evaluate)
        except ExpressionFailed:
            if is_certain:
                raise
            return None
        if truth is deciding:
            return deciding
        is_certain = is_certain and truth is not None
    return not deciding if is_certain else None


@cache
def _operators() -> dict[type, Callable[..., Any]]:
    import simpleeval

    return {kind: _known(apply) for kind, apply in simpleeval.DEFAULT_OPERATORS.items() if kind not in _ARITHMETIC}


def _evaluator(names: Mapping[str, Any]) -> Callable[[ast.expr], bool | None]:
    import simpleeval

    walker = simpleeval.EvalWithCompoundTypes(_operators(), dict(_FUNCTIONS), dict(names), _METHODS)

    def evaluate(node: ast.expr) -> bool | None:
        try:
            return bool(walker.eval("", previously_parsed=node))
        except (simpleeval.NameNotDefined, LookupError, TypeError, ValueError, ArithmeticError):
            raise ExpressionFailed from None
        except (_Undecided, simpleeval.InvalidExpression, AttributeError):
            return None

    return evaluate


def _known(apply: Callable[..., Any]) -> Callable[..., Any]:
    """The operator, for operands that are known. ``is`` never asks its operands, so they cannot refuse."""

    def checked(*operands: Any) -> Any:
        if any(operand is UNKNOWN for operand in operands):
            raise _Undecided
        return apply(*operands)

    return checked
