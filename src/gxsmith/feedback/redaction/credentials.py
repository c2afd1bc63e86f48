"""Find credentials: detect-secrets' patterns, Galaxy's keys, and values that stand where a secret stands."""

import re
from functools import cache

from gxsmith.feedback.redaction.rules import Rule, rule

__all__ = ["CREDENTIAL", "credential_rules"]

CREDENTIAL = "credential"

_SURE = (
    r"pass(?:word|wd|phrase)|_pass|\bpwd|secret|credentials?|api[ _-]?key|(?:session(?:[_-]?id)?|token)(?==)"
    r"|(?:access|admin|user|master|private|secret|auth|account|licen[cs]e|signing|encryption|galaxy)[ _-]?(?:key|token)"
)
_LIKELY = r"key|token|\bauth|\bpass|\bpw|\bsig|signature|bearer|\bpat"
_VALUE = r"""(?P<it>"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|[^\s"'`]\S*?(?=[.,;)\]}"'`]*(?:\s|$)))"""
# Where a rule only looks ahead at its value, a bound keeps a text of many keywords from taking quadratic time.
_SHORT_VALUE = r"""(?P<it>"[^"\n]{1,200}"|'[^'\n]{1,200}'|`[^`\n]{1,200}`|[^\s"'`,;)\]}]{1,200}(?<!\.))"""
_ASSIGN = r"""\\?["'`\]]?\s{0,8}(?:=>|:=|==?|:|>)\s{0,8}"""
_NO_VALUE = re.compile(
    r"(?i)null|none|true|false|yes|no|required|optional|missing|empty|string|unset|the|an?|\W*|\[redacted.*"
    r"|<[\w -]+>|\$\{?[A-Z_]+\}?|\$\{\{"
)
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_WORDLIKE = re.compile(r"(?=.*[aeiouy])[a-z]{3,}|to|of|by|in|id|on|as|is|qc")
_UNSPEAKABLE = re.compile(r"[^aeiouy]{5}|q[^uc]|[jvz][^aeiouy]|[^aeiouynbd][jxz]|^[^aeiouys]{2}(?<![hlrw])")
_HASH_WORD = re.compile(r"(?i)md5|checksum|hash|digest|sha-?\d|commit|revision|etag|snapshot token")
_KEY_WORD = re.compile(r"(?i)key|(?<!md5 )token|secret|passw")
_PREFIXES = (
    "github_pat_|gh[pousr]_|gl(?:pat|ptt|rt|dt|oas)-|hf_|sk-|[srp]k_(?:live|test)_|AIza|ya29\\.|pypi-|dckr_pat_"
    "|do[opr]_v1_|xox[a-z]-|xapp-|shp(?:at|ss|ca)_|hv[sb]\\.|AGE-SECRET-KEY-|GOCSPX-|dapi|whsec_|lin_api_|sntry[su]_"
)


@cache
def credential_rules() -> list[Rule]:
    """All the rules. Only detect-secrets' patterns are used, so its online checks never run."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    plugins: dict[str, type] = get_mapping_from_secret_type_to_class()
    patterns = [pattern for plugin in plugins.values() for pattern in getattr(plugin, "denylist", ())]
    # Each of detect-secrets' patterns is for a value with a long unbroken run, or for a password in an address.
    cue = re.compile(r"[a-z0-9+/]{12}|[\w-]{22}|://|-----|xox")
    return [*(Rule(CREDENTIAL, pattern, None, cue) for pattern in patterns), *_OWN]


def _value(match: re.Match[str]) -> str:
    return match["it"].strip("\"'`\\")


def _is_value(match: re.Match[str]) -> bool:
    return not _NO_VALUE.fullmatch(_value(match))


def _is_not_a_word(match: re.Match[str]) -> bool:
    value = _value(match)
    quoted = match["it"][0] in "\"'"
    return _is_value(match) and (quoted or (len(value) > 5 and bool(re.search(r"\d|[!#%&*@^]|[a-z][A-Z]", value))))


def _is_opaque(match: re.Match[str]) -> bool:
    """Whether a value after a word with other meanings, such as "key", is no name that a person would choose."""
    value = _value(match)
    if not _is_value(match) or " " in value or len(value) < 8:
        return False
    if re.fullmatch(r"[0-9a-fA-F-]{16,}", value) or (_is_mixed(value) and _wordiness(value) < 0.7):
        return True
    # Names from code are camelCase or have separators. "key" is followed by them so often that it needs more.
    if match[0].lower() == "key":
        return bool(re.search(r"[a-z0-9]{16}|[A-Z0-9]{16}", value))
    return bool(re.search(r"[a-z0-9]{16}|[A-Z0-9]{16}|[A-Za-z]\d{3}|\d[A-Za-z]{2}|-\d{4}", value))


def _is_token(match: re.Match[str]) -> bool:
    """A short prefix may also begin a name, such as sk-learn-compatible-estimator."""
    return len(match[0]) - len(match["end"]) > 4 or _is_mixed(match["end"]) or bool(re.search(r"\w{16}", match["end"]))


def _is_mixed(text: str) -> bool:
    """Whether a text changes between digits, capitals and small letters in a way that one word or number does not."""
    return bool(re.search(r"[a-z][A-Z]|[A-Z]{2}[a-z]|\d[A-Za-z]", text))


def _wordiness(text: str) -> float:
    """The share of a text's letters and digits that stand in pieces which could be words."""
    pieces = _PIECE.findall(text)
    words = [piece for piece in pieces if _WORDLIKE.fullmatch(piece.lower()) and not _UNSPEAKABLE.search(piece.lower())]
    return sum(map(len, words)) / max(sum(map(len, pieces)), 1)


def _is_random(match: re.Match[str]) -> bool:
    token = re.sub(r"(?<![A-Za-z0-9])(?:[0-9a-f]{7,}|[0-9A-F]{7,})(?![A-Za-z0-9])", "-", match[0])  # hashes stay
    runs = re.findall(r"[A-Za-z0-9]{16,}", token)
    if len(re.findall(r"[a-z][A-Z]", token)) >= 3 and len(token) >= 20:
        runs.append(token)
    return any(_is_mixed(run) and _wordiness(run) < 0.62 for run in runs)


def _is_not_a_hash(match: re.Match[str]) -> bool:
    """Galaxy's keys and MD5 sums look alike. The nearest telling word before it decides; with none, it is a key."""
    before = match.string[max(0, match.start() - 60) : match.start()]
    last_hash = max((word.end() for word in _HASH_WORD.finditer(before)), default=-1)
    return last_hash <= max((word.end() for word in _KEY_WORD.finditer(before)), default=-1)


_NAMES = "pass|pwd|secret|credential|key|token|session"
_OWN = [
    rule(CREDENTIAL, r"(?s)-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY.*?(?:END [A-Z0-9 ]{1,50}-{4,5}|$)", cue="begin"),
    rule(CREDENTIAL, r"(?s)PuTTY-User-Key-File-\d.*?(?:Private-MAC: \w+|$)", cue="putty"),
    rule(CREDENTIAL, rf"(?<![A-Za-z0-9])(?:{_PREFIXES})(?P<end>[\w-]{{16,}})", _is_token),
    rule(CREDENTIAL, rf"(?i)(?:{_SURE})(?:[_-]\w{{1,12}})?{_ASSIGN}{_VALUE}", _is_value, _NAMES),
    rule(CREDENTIAL, rf"(?i)--?[\w-]{{0,30}}(?:{_SURE}|token)[ \t]+(?!-){_VALUE}", _is_value, _NAMES),
    rule(
        CREDENTIAL, rf"(?i)(?:{_SURE})\s+(?=(?:(?:is|was|of|to|set)\s+){{0,3}}{_SHORT_VALUE})", _is_not_a_word, _NAMES
    ),
    rule(
        CREDENTIAL,
        rf"(?i)(?:{_LIKELY})(?<!md5 token)(?<!snapshot token)(?=(?:{_ASSIGN}|\s+(?:(?:is|was)\s+)?\(?){_SHORT_VALUE})",
        _is_opaque,
        "key|token|auth|pass|pw|sig|bearer|pat",
    ),
    rule(CREDENTIAL, r"(?i)[?&](?:key|token|\w{0,20}_token|sig|[\w-]{0,20}signature)=(?P<it>[^\s&\"'`]+)", _is_value),
    rule(CREDENTIAL, rf"\b[A-Z][A-Z0-9_]{{0,40}}_(?:KEY|TOKEN|PW|AUTH){_ASSIGN}{_VALUE}", _is_value, "[=:]"),
    rule(CREDENTIAL, rf"(?i)authorization{_ASSIGN}[\"']?(?:[a-z]{{4,10}} )?{_VALUE}", _is_value, "authorization"),
    rule(CREDENTIAL, r"(?i)cookie: *(?P<it>[^\s=]+=[^\s;\"'`]+(?:; *[^\s=]+=[^\s;\"'`]+)*)", cue="cookie"),
    rule(CREDENTIAL, rf"(?<!\S)(?:-u|--user)[ =]?(?=[^\s:]+:\S){_VALUE}", cue="-u"),
    rule(CREDENTIAL, rf"\b(?:sshpass|mysql\w*|docker login)\b.{{0,80}}? -p ?{_VALUE}", cue=" -p"),
    rule(CREDENTIAL, rf"\blogin \S+ password {_VALUE}", cue="login"),
    rule(CREDENTIAL, r"(?<![A-Za-z0-9])[0-9a-fA-F]{32}(?![A-Za-z0-9])", _is_not_a_hash),
    rule(CREDENTIAL, r"[A-Za-z0-9_+/-]{20,}={0,2}", _is_random),
]
