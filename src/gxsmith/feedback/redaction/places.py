"""Recognise addresses, hosts and paths, and tell the public ones."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from gxsmith.feedback.redaction.findings import Kind, Span
from gxsmith.feedback.redaction.lists import listed
from gxsmith.patterns import lazy_regex

__all__ = ["Places", "RunFolders", "account_names", "spaced_paths"]

# Most pages of these hosts are somebody's own, so only the host itself is public: usegalaxy.eu, but not its histories.
_SHARED_HOST = lazy_regex(
    r"(?:(?:test\.)?usegalaxy\.(?:org\.au|[a-z]{2,3})|github\.com|gitlab\.com|quay\.io|ghcr\.io|docker\.io|localhost"
    r"|127\.0\.0\.1)(?::\d+)?(?:/|/api/(?:version|tools))?"
)
_CODE_HOST = r"(?:(?:www\.|redirect\.|api\.)?github\.com(?:/repos)?|raw\.githubusercontent\.com|quay\.io)"
# toolshed.g2.bx.psu.edu/repos/iuc/fastp/fastp/1.0+galaxy0
_TOOL_ID = lazy_regex(r"(?:test)?toolshed\.g2\.bx\.psu\.edu/(?:repos|view)/(?P<name>[\w./+ -]+)")
_PLAIN_QUERY = lazy_regex(r"(?:(?:download|raw|plain)=(?:1|true)&?)*")  # download=1
_SCHEME = lazy_regex(r"(?i)(?<!package):(?://|\\/\\/)|%3A%2F")  # s3://, but not package://
_EMAIL = lazy_regex(r"\w(?:@|%40)(?![0-9a-f]{7,}\b|v?\d|(?:main|master|dev|latest|next|HEAD|sha256)\b)\w")  # a@b
_DOTTED = lazy_regex(r"(?<![\w.-])[\w-]+(?:\.[\w-]+)+")  # wiki.lab.example
_HOST_AND_PORT = lazy_regex(r"(?<![\w./-])(?!localhost|line|port)[A-Za-z][\w-]*:(?:\d{4,5}\b|[/~]\w)")  # head:8080
_IP_ADDRESS = lazy_regex(r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?![\w+]|\.\d)")  # 10.1.2.3
# /data/x, ~/x, ~kim/x, C:\x, \\share, $HOME/x and home/kim/x, at the start of a chunk or after a sign such as "=".
_ABSOLUTE_PATH = lazy_regex(
    r"""(?:^|(?<=[=:,;("'`\[<|]))(?<!package:)(?<!:/)
        (?:/+[\w.~$-]+|~[\w.]*[\\/]|[A-Za-z]:[\\/]|\\\\|\$\{?(?:HOME|SCRATCH|WORK)|%[A-Z]+%)
        | \b(?:home|[Uu]sers|people|scratch)[\\/]\w | (?i:%2F|%5C) | -(?:Users|home)-""",
    re.VERBOSE,
)
# Roots that are the same on every machine, or that are no folders at all. What follows them is judged by its words.
_COMMON_ROOT = lazy_regex(
    r"/(?:path/to|api|steps|processes|tools|params|test_cases|inputs|outputs|properties|definitions|\$defs|entries|dev|usr|bin|tmp|etc)(?:/|$)|~/\.|/[\w-]+$"
    r"|/cvmfs/\w+\.galaxyproject\.org(?!\S*\.\.)(?:/|$)"
)
_PUBLIC_MOUNT = lazy_regex(r"(?:data|singularity|main|test)\.galaxyproject\.org")  # under /cvmfs
_ACCOUNT = lazy_regex(r"(?i)(?:\b(?:home\w?|users)[\\/]+|(?<!\S)~)([a-z][\w.]*)")  # /home/kim
# /Users/Ann Lee/x: a folder's name may hold spaces.
_SPACED_PATH = lazy_regex(
    r"(?<![\w/.:>-])(?:[A-Za-z]:\\|/(?:Users|Volumes|home|mnt)/|\\\\)\S*(?:(?: [\w&'-]+){0,3} [\w&'-]+[\\/]\S*)+"
)
_FOLDER_NAME = r"""[^\s\\/"'`<>|*?]+"""


def account_names(text: str) -> list[str]:
    """The names of the accounts whose home folders a text mentions."""
    return _ACCOUNT.findall(text)


def spaced_paths(text: str) -> Iterator[Span]:
    """The absolute paths that run over several chunks."""
    if "/" not in text and "\\" not in text:
        return
    for match in _SPACED_PATH.finditer(text):
        yield Span(match.start(), match.start() + len(match[0].rstrip(".,;:)\"'`")), Kind.PATH, sure=True)


class RunFolders:
    """The folders of the runs, by their paths here and by their slugs, since a run may have been on another machine."""

    def __init__(self, folders: Iterable[Path], slugs: Iterable[str]) -> None:
        telling = [str(folder) for folder in folders if len(folder.parts) > 2 and folder != Path.home()]
        starts = [re.escape(folder) for folder in sorted(telling, key=len, reverse=True)]
        if names := "|".join(re.escape(slug) for slug in slugs if len(slug) > 3):
            parents = rf"(?:[\\/]+{_FOLDER_NAME}(?: {_FOLDER_NAME})?){{0,20}}?"
            starts.append(rf"(?<![\w.:/\\>-])(?:[A-Za-z]:|~\w*|\$\w+)?{parents}[\\/]+(?:{names})")
        self._start = re.compile(rf"(?:file://)?(?:{'|'.join(starts) or '(?!)'})(?:[\\/]|(?![\w-]|\.\w))")

    def shorten(self, text: str) -> str:
        """The text with each run's folder written as ``<run>/``."""
        return self._start.sub("<run>/", text) if "/" in text or "\\" in text else text


class Places:
    """Knows the public sites and owners, with any sites that the user adds."""

    def __init__(self, sites: Iterable[str]) -> None:
        owners = "|".join(listed("public owners"))
        self._repository = re.compile(rf"(?:{_CODE_HOST}/)?(?:{owners})/(?P<name>[a-z0-9_-]+)")
        self._in_repository = re.compile(rf"{_CODE_HOST}/(?:{owners})(?:[/#][\w./#:+-]*)?")
        self._site = _under(listed("public sites"))
        self._users_site = _under(site.lower().rpartition("://")[2].strip("/") for site in sites)

    def public_names(self, chunk: str) -> list[str]:
        """The name of the public repository or tool that a chunk begins with, if it does."""
        address = _without_scheme(chunk)
        found = _TOOL_ID.fullmatch(address) or self._repository.match(address)
        return found["name"].split("/")[:3] if found else []

    def private_rest(self, chunk: str) -> str | None:
        """For an address on a public site, the part that its author chose, which may be empty. Otherwise None."""
        address, _, query = _without_scheme(chunk).partition("?")
        lowered = address.lower()
        if "/../" in address or not _PLAIN_QUERY.fullmatch(query):
            return None
        if any(it.fullmatch(lowered) for it in (_SHARED_HOST, _TOOL_ID, self._in_repository, self._users_site)):
            return ""
        return address.partition("/")[2] if self._site.fullmatch(lowered) else None

    def kind_of(self, chunk: str) -> Kind | None:
        """What kind of place a chunk is, given that it is on no public site."""
        if _SCHEME.search(chunk):
            return Kind.URL
        if _EMAIL.search(chunk):
            return Kind.EMAIL
        path = _ABSOLUTE_PATH.search(chunk)
        if path and not _COMMON_ROOT.match(chunk, path.start()):
            return Kind.PATH
        if _IP_ADDRESS.search(chunk) or _HOST_AND_PORT.search(chunk) or any(map(_is_host, _DOTTED.findall(chunk))):
            return Kind.HOST
        return None


def _without_scheme(chunk: str) -> str:
    return re.sub(r"^(?:https?|docker)://", "", chunk)


def _under(sites: Iterable[str]) -> re.Pattern[str]:
    names = "|".join(map(re.escape, filter(None, sites))) or "(?!)"
    return re.compile(rf"(?:[a-z0-9-]+\.)*(?:{names})(?:[/#].*)?")


def _is_host(dotted: str) -> bool:
    ending = dotted.rpartition(".")[2].lower()
    is_country = len(ending) == 2 and ending.isalpha() and ending not in listed("extensions")
    if _PUBLIC_MOUNT.fullmatch(dotted):
        return False
    return (is_country or ending in listed("host endings")) and not dotted.endswith(".nf.test")
