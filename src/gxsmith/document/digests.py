"""Short names that depend only on content. Importing hashlib is slow, so this stands apart from ``values``."""

from hashlib import sha256

__all__ = ["digest_of"]


def digest_of(facts: object, length: int) -> str:
    """So many hexadecimal digits, which are the same for the same plain values in every run."""
    return sha256(ascii(facts).encode()).hexdigest()[:length]
