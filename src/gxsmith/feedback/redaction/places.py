"""Find addresses, hosts and paths. Whatever is not known to be public counts as private."""

import ipaddress
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from gxsmith.feedback.redaction.rules import Found, Rule, rule

__all__ = ["HOST", "PATH", "Places", "account_names"]

HOST = "private host"
PATH = "local path"
_URL_KIND = "private URL"

_PUBLIC_SITES = """
    galaxyproject.org toolshed.g2.bx.psu.edu testtoolshed.g2.bx.psu.edu nf-co.re nextflow.io nf-test.com commonwl.org
    bioconda.github.io galaxyproject.github.io biocontainers.pro bio.tools
    python.org json-schema.org yaml.org w3.org spdx.org edamontology.org doi.org zenodo.org dockstore.org
    workflowhub.eu ncbi.nlm.nih.gov ebi.ac.uk ensembl.org ucsc.edu bioconductor.org r-project.org htslib.org
    planemo.readthedocs.io gxformat2.readthedocs.io bioblend.readthedocs.io docs.github.com wikipedia.org
    quay.io/biocontainers quay.io/bioconda quay.io/nf-core quay.io/galaxy
"""
_PUBLIC_OWNERS = """
    galaxyproject jmchilton nf-core nextflow-io bioconda conda-forge biocontainers common-workflow-language bgruening
    iwc-workflows iwc-lab-workflows usegalaxy-eu galaxyproteomics samtools multiqc snakemake askimed dockstore
"""
_CODE_HOSTS = ("github.com", "raw.githubusercontent.com", "redirect.github.com")
# These hosts are public, but most of their pages are somebody's own.
_SHARED_HOST = re.compile(
    r"(?:(?:test\.)?usegalaxy\.(?:org\.au|[a-z]{2,3})|github\.com|gitlab\.com|quay\.io|ghcr\.io|docker\.io)"
    r"(?:/|/api/(?:version|tools)(?:/.*)?)?"
)
_PLAIN_QUERY = re.compile(r"(?:(?:download|raw|plain|tab|version|tool_id|name|owner|changeset_revision)=[\w.+/-]*&?)+")
_SURE_ENDS = (
    "com|org|net|edu|gov|mil|io|eu|uk|de|fr|nl|ch|au|ca|se|dk|fi|es|jp|cn|br|cz|nz|za|kr|ru|sg|il|ie|pt|gr|hu|tw|mx"
    "|internal|intranet|intra|corp|lan|localdomain|hpc|cloud|example|invalid|svc"
)
_UNSURE_ENDS = "it|at|be|no|in|is|us|ai|co|pl|me|dev|app|bio|int|info|test|home|local|cluster|private|priv|lab|tech"
_END = r"""[^\s"'`<>]*[^\s"'`<>.,;:!?)\]}*]"""
_URL = re.compile(rf"(?<![a-zA-Z])(?P<scheme>[a-zA-Z][a-zA-Z0-9+]{{1,20}}):(?://|\\/\\/)(?P<rest>{_END})")
_HOST = re.compile(
    rf"(?i)(?<![a-z0-9.-])\.*(?P<rest>(?P<host>(?:[a-z0-9][a-z0-9-]{{0,62}}\.){{1,8}}"
    rf"(?:(?P<sure>{_SURE_ENDS})|{_UNSURE_ENDS}))(?![a-z0-9_(]|\.[a-z0-9])(?P<tail>[:/?]{_END})?)"
)
_TOOL_ID = re.compile(r"(?::\d+)?/repos/[^/]+/[^/]+/")

_NAME = r"""[^\s\\/"'`<>|*?]+"""
_FIRST_WORD = r"[\w'&-]+"
# A folder's name may hold spaces. The words belong to the path if a separator follows them.
_TAIL = rf"""(?:[\\/]+(?:{_FIRST_WORD}(?: (?:- )?{_NAME}){{1,2}}(?=[\\/]\w)|{_NAME}))+[\\/]?(?<![.,;:!?)\]}}])"""
_ROOTS = "home|homes|Users|users|scratch|gpfs|lustre|nfs|afs|mnt|Volumes|beegfs|cygdrive"
_HARMLESS = re.compile(
    r"/(?:api|steps|inputs|outputs|properties|definitions|\$defs|entries|dev/(?:null|std\w+)|(?:usr/)?bin)(?:/|$)"
    r"|~/\.[\w-]+(?:/[\w.-]+)?/?$"
)
_ACCOUNT = re.compile(r"(?i)(?:(?:home\w?|users|scratch)(?:[\\/-]|%2F|%5C)+|^~)([^\W\d_][\w.]*(?: [^\W\d_]+)?)")
_ROLES = """
    user users username name root admin galaxy ubuntu runner vagrant jenkins docker conda shared public default work
    data test tests temp project projects foundry planemo nextflow tool tools jobs runs workflow workflows
"""


def account_names(path: str) -> list[str]:
    """The names of people's accounts in a path."""
    return [name for name in _ACCOUNT.findall(path) if name.lower() not in _ROLES.split()]


class Places:
    """Knows the public sites, with any that the user adds, and the folders of the runs."""

    def __init__(self, public: Iterable[str], folders: Iterable[Path], slugs: Iterable[str]) -> None:
        owners = [f"{host}/{owner}" for host in _CODE_HOSTS for owner in _PUBLIC_OWNERS.split()]
        added = [site.lower().rpartition("://")[2].strip("/") for site in public]
        sites = "|".join(map(re.escape, [*_PUBLIC_SITES.split(), *owners, *filter(None, added)]))
        self._public = re.compile(rf"(?:[a-z0-9-]+\.)*(?:{sites})(?:[/#].*)?")
        telling = [str(folder) for folder in folders if len(folder.parts) > 2 and folder != Path.home()]
        starts = [re.escape(folder) for folder in sorted(telling, key=len, reverse=True)]
        if names := "|".join(re.escape(slug) for slug in slugs if len(slug) > 3):
            parents = rf"(?:[\\/]+{_NAME}(?: {_NAME})?){{0,20}}?"
            starts.append(rf"(?<![\w.:/\\>-])(?:[A-Za-z]:|~\w*|\$\w+)?{parents}[\\/]+(?:{names})")
        self._run = re.compile(rf"(?:file://)?(?:{'|'.join(starts) or '(?!)'})(?:[\\/]|(?![\w-]|\.\w))")

    def shorten_run_folders(self, text: str) -> str:
        """The text with each run's folder written as ``<run>/``, even where the run was on another machine."""
        return self._run.sub("<run>/", text) if "/" in text or "\\" in text else text

    def find(self, text: str, lowered: str) -> Iterator[Found]:
        """Every private address, host and path."""
        if "/" in text:
            for match in _URL.finditer(text):
                if match["scheme"] != "package":
                    yield from self._address(match, match.start())
        if "." in text:
            for match in _HOST.finditer(text):
                yield from self._host(match)
        for each in _RULES:
            yield from each.find(text, lowered)

    def _address(self, match: re.Match[str], start: int) -> Iterator[Found]:
        place, _, query = match["rest"].partition("?")
        place = place.lower()
        if "/../" in place or not (self._public.fullmatch(place) or _SHARED_HOST.fullmatch(place)):
            yield Found(start, match.end(), _URL_KIND)
        elif query and not _PLAIN_QUERY.fullmatch(query):
            yield Found(match.end() - len(query), match.end(), "query")

    def _host(self, match: re.Match[str]) -> Iterator[Found]:
        host = match["host"]
        if not (match["sure"] or match["tail"] or re.search(r"[-\d]|\..+\.", host) or host.endswith(".local")):
            return  # more likely code, such as step.in
        for found in self._address(match, match.start("host")):
            if found.kind == _URL_KIND and (not match["tail"] or _TOOL_ID.match(match["tail"])):
                yield Found(*match.span("host"), HOST)
            else:
                yield found


def _is_ip_address(match: re.Match[str]) -> bool:
    try:
        address = ipaddress.ip_address(match[0])
    except ValueError:
        return False
    if address.version == 6:
        return sum(map(str.isdigit, match[0])) > 2
    version = re.search(r"(?i)version\W{0,3}$", match.string[max(0, match.start() - 10) : match.start()])
    return address.packed[0] >= 10 and not address.is_loopback and not version


def _is_personal(match: re.Match[str]) -> bool:
    return bool(match["it"]) and not _HARMLESS.match(match["it"])


_RULES: list[Rule] = [
    rule(PATH, rf"(?:<\w+>|\.\.\.|\$?\{{\w+\}})/\S*|(?<![\w./\\~*)\]-])(?P<it>/{_NAME}{_TAIL})", _is_personal, "/"),
    rule(PATH, rf"\\?/(?:{_ROOTS}){_TAIL}(?: [A-Z][a-z]+\b)?", cue="/"),
    rule(PATH, rf"(?<![\w/])(?P<it>(?:~[a-z_]\w*|~|\$\{{?(?:HOME|SCRATCH|WORK)\}}?|%[A-Z]+%){_TAIL})", _is_personal),
    rule(PATH, rf"(?:(?<![A-Za-z])[A-Za-z]:(?!//)|\\\\{_NAME}){_TAIL}(?: [A-Z][a-z]+\b)?", cue=r":[\\/]|\\\\"),
    rule(PATH, rf"(?<![\w/-])(?:home|Users)(?=[\\/]{_NAME}[\\/]){_TAIL}", cue="home|users"),
    rule(
        PATH, r"(?i)(?:%2F|%5C)(?:home|users|scratch)(?:%2F|%5C)\S+|(?<![a-z0-9])-(?:Users|home)-\S+", cue="home|user|%"
    ),
    rule(_URL_KIND, rf"(?i)\b[a-z]{{2,6}}%3A%2F%2F{_END}", cue="%3a"),
    rule(HOST, r"(?<![\w.+])\d{1,3}(?:\.\d{1,3}){3}(?![\w+]|\.\d)", _is_ip_address, r"\.\d"),
    rule(HOST, r"(?<![\w:])[0-9a-fA-F]{0,4}(?::[0-9a-fA-F]{0,4}){2,7}(?![\w:])", _is_ip_address, ":"),
    rule(HOST, r"(?<![\w-])(?:[a-z]+-){0,3}(?:login|hpc|headnode|node|compute|gpu)-?\d{2,}\b", cue=r"[a-z-]\d\d"),
    rule(HOST, r"\b[0-9A-Fa-f]{2}(?::[0-9A-Fa-f]{2}){5}\b", cue=":"),
    rule(HOST, r"(?<![\w./-])(?!localhost|line|port)[a-zA-Z][\w-]{2,62}(?::\d{4,5}\b(?!-\d)|(?=:[/~]\w))", cue=r":\S"),
    rule(
        HOST,
        r"(?i)\b(?:host(?:name)?|server|node|ssh|machine|cluster)[ =:]{1,3}[\"'`]?(?P<it>[a-z][a-z-]+\d(?:[\w.-]*\w)?)",
        cue="host|server|node|ssh|machine|cluster",
    ),
]
