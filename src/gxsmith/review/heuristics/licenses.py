"""Tell whether a licence lets anyone use a workflow, in teaching and for profit."""

import re

__all__ = ["allows_any_use"]

_RESTRICTED = re.compile(
    r"\bNC\b|non-?commercial|proprietary|all rights reserved|(?:academic|research|educational)\s+(?:use\s+)?only|"
    r"^(?:PolyForm|BUSL|SSPL|Elastic|Hippocratic|Aladdin|NCGL|Commons.Clause|UNLICENSED$|none$)|no-(?:nuclear|military)",
    re.IGNORECASE,
)
_FREE = re.compile(
    r"(?:MIT(?:-0)?|0BSD|BSD(?:-[1-4]-Clause(?:-Clear|-Patent)?)?|Apache|[AL]?GPL|MPL|EPL|EUPL|AFL|OSL|ECL|CDDL|ISC|"
    r"Artistic|CECILL(?:-[BC])?|CC0|CC-BY(?:-SA)?|Unlicense|Zlib|BSL|NCSA|PDDL|ODbL|ODC-By|WTFPL|Python|PSF|UPL|"
    r"PostgreSQL|MS-PL|BlueOak|MulanPSL|GFDL|etalab|NIST-PD|Public-Domain)"
    r"(?:-?v?\d(?:\.\d)*)?(?:-only|-or-later|\+)?(?:-Licen[sc]e)?",
    re.IGNORECASE,
)


def allows_any_use(expression: str) -> bool | None:
    """The answer for an SPDX identifier, expression or address. None when the licence is not known here."""
    text = re.sub(r"https?://(?:spdx|opensource)\.org/licenses?/|\.html$|[()]", "", expression.strip())
    choices = [[_one(name) for name in choice.split(" AND ")] for choice in text.split(" OR ")]
    if any(all(choice) for choice in choices):
        return True
    return False if all(False in choice for choice in choices) else None


def _one(name: str) -> bool | None:
    if _RESTRICTED.search(name):
        return False
    return True if _FREE.fullmatch("-".join(name.partition(" WITH ")[0].split())) else None
