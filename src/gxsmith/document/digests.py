"""Short names that depend only on content."""

import sys
from importlib import import_module

try:  # Python's own code starts far sooner than OpenSSL, which hashlib loads. The module random does the same.
    _sha256 = import_module("_sha2" if sys.version_info >= (3, 12) else "_sha256").sha256
except ImportError:
    _sha256 = import_module("hashlib").sha256

__all__ = ["digest_of"]


def digest_of(facts: object, length: int) -> str:
    """So many hexadecimal digits, which are the same for the same plain values in every run."""
    return str(_sha256(ascii(facts).encode()).hexdigest()[:length])
