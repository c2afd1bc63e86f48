"""Every review check. Importing a module registers its checks."""

from gxsmith.review.rules import (  # noqa: F401
    documentation,
    files,
    genericity,
    labels,
    publishing,
    releases,
    results,
    testing,
)
from gxsmith.review.rules.base import CHECKS

__all__ = ["CHECKS"]
