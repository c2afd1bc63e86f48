"""The review policy: the checklist, the profiles and the weight of each check, read from ``data/policy.json``.

The checklist is IWC's, in our own words. The item numbers are ours, since upstream's boxes have none.
"""

from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from gxsmith.document import Document, load
from gxsmith.errors import GxsmithError, Location, quoted, suggest

__all__ = ["POLICY", "Policy", "Profile", "Provenance", "Rule", "Severity", "read_policy"]

Severity = Literal["required", "optional"]


class Provenance(Struct, frozen=True, forbid_unknown_fields=True):
    """The upstream text that the policy restates, pinned by commit and hash."""

    resource: str
    repository: str
    path: str
    commit: str
    sha256: str


class Profile(Struct, frozen=True, forbid_unknown_fields=True):
    """What one repository asks for. ``optional`` lists the checks that it does not insist on."""

    title: str
    repository: str
    organization: str
    formats: list[Literal["ga", "gxformat2"]]
    optional: list[str] = []
    galaxy: str | None = None
    """The Galaxy release that its CI tests on."""
    lint: bool = False
    """Whether its CI runs ``planemo workflow_lint --iwc``."""


class Rule(Struct, frozen=True, forbid_unknown_fields=True):
    """How much a check weighs, and the checklist items that it answers."""

    severity: Severity
    items: list[int] = []
    """A finding is filed under the first of these, and all of them need attention."""
    advice: bool = False
    """Whether its findings leave the status of their items as it is."""
    fixed: bool = False
    """Whether its findings can be neither waived nor given another weight."""
    follows: list[str] = []
    """The checks whose required finding at the same place has the same cause, and so stands for this one's too."""
    explains: list[str] = []
    """The checks whose finding has the same cause as this one's, if it quotes nothing that this one does not."""
    fails_ci: bool = False
    """Whether each required finding fails the repository's CI, so that it counts even if it was there before."""


class Policy(Struct, frozen=True, forbid_unknown_fields=True):
    """The whole policy. Each item is its group and what holds when it passes."""

    provenance: Provenance
    largest_file: int
    profiles: dict[str, Profile]
    items: dict[int, tuple[str, str]]
    checks: dict[str, Rule]
    errors_that_fail_ci: list[str] = []
    """The checks of validation whose errors fail the lint, the import or the tests.

    They count even if they were there before. Others, such as a check that never runs, leave CI green.
    """
    required_warnings: list[str] = []
    """The checks of validation whose warnings are required fixes: Galaxy imports the file, but it could not run."""
    judgement: list[int] = []
    """The items that a person or an agent may answer when they are unverified. The others are matters of fact."""

    def profile_named(self, name: str) -> str:
        """The key of a profile, in whatever case it was given."""
        if name.lower() not in self.profiles:
            raise GxsmithError(f"there is no profile {quoted(name)}", hint=f"use {' or '.join(self.profiles)}")
        return name.lower()


def read_policy(document: Document) -> Policy:
    """A policy whose every key, item and check id is known, and in which some check answers every item."""
    try:
        policy = msgspec.convert(document.data, Policy, str_keys=True)
    except msgspec.ValidationError as error:
        raise GxsmithError(f"this is not a review policy: {error}", Location(document.name)) from None
    for name, profile in policy.profiles.items():
        for check in profile.optional:
            if check not in policy.checks:
                at = document.locate(("profiles", name, "optional"))
                raise GxsmithError(f"there is no check {quoted(check)}", at, suggest(check, policy.checks))
    answered = {item for rule in policy.checks.values() for item in rule.items}
    if odd := sorted(answered ^ set(policy.items)):
        fault = "is not on the checklist" if odd[0] in answered else "has no check"
        raise GxsmithError(f"item {odd[0]} {fault}", document.locate(("checks",)))
    return policy


POLICY = read_policy(load(Path(__file__).parent / "data" / "policy.json"))
