"""What IWC's CI demands of a folder's files: their names, that it can parse them, and the changelog's first heading."""

import re
from pathlib import Path

import yaml

from gxsmith.document.lines import BOM
from gxsmith.document.paths import confined
from gxsmith.document.workspace import Workspace
from gxsmith.document.yaml.text import YamlDocument
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.patterns import lazy_regex
from gxsmith.review.rules.base import Note, Results, check, unknown
from gxsmith.review.subject import ReviewSubject
from gxsmith.submission.changelog import CHANGELOG
from gxsmith.submission.readme import README
from gxsmith.validation.finding import Finding

__all__: list[str] = []

_PARSED_SUFFIXES = (".ga", ".yml", ".yaml")
_ODD_CHARACTER = "[\x80-\x9f\u2028\u2029\ufffe\uffff]"
"""Outside ASCII, the characters that YAML refuses or takes for the end of a line."""
_SPACED_COLON = lazy_regex(r":(?<=\s:)")  # " :", which is rare and much quicker to look for than the next
_KEY_APART = lazy_regex(r'"[ ]*[\r\n]\s*:')  # a JSON key whose colon is on the next line
_HEADING = lazy_regex(r"(?:^|(?<=\r))## \[([^\]\r\n]*)", re.MULTILINE)  # ## [0.2] - 2026-03-01


@check("ci-files")
def ci_files(submission: ReviewSubject) -> Results:
    """Planemo's lint finds the README and the changelog, and can parse each `.ga`, `.yml` and `.yaml` file.

    It reads them all as YAML, test data included, and stops at the first that is not. So a `.ga` file may not be
    indented with tabs. Planemo cannot test one that begins with a byte order mark.

    Fails:
        test-data/settings.yml: "colours: [red"
    """
    if not submission.profile.lint or submission.is_run:
        return
    for name in (README, CHANGELOG):
        if name not in submission.files and (found := submission.find(name)) and found.name != name:
            yield Finding(f"the lint looks for {quoted(name)}, in exactly that case", Location(str(found)))
    reported = {error.at.file for error in submission.unreadable.values() if error.at}
    for name in submission.files:
        if name.endswith(_PARSED_SUFFIXES) and str(path := submission.folder / name) not in reported:
            is_listed = bool(submission.dockstore and submission.dockstore.listing_of(name))
            if fault := submission.workspace.fact(_parse_fault, path, is_listed):
                yield fault


def _parse_fault(workspace: Workspace, path: Path, is_listed: bool) -> Finding | Note | None:
    """A workflow that ``is_listed`` is parsed for its own review."""
    try:
        text = workspace.text(confined(path) if workspace.is_on_disk else path)
    except GxsmithError as error:
        message = f"Planemo's lint parses {quoted(path.name)}, and {error.message}"
        return Finding(message, error.at or Location(str(path)), hint=error.hint)
    if text.startswith("\0") and not text.strip("\0"):
        return unknown(f"{quoted(path.name)} holds only zero bytes, so its content is not at hand", Location(str(path)))
    if path.suffix == ".ga" and text.startswith(BOM):
        message = f"{quoted(path.name)} begins with a byte order mark, at which Planemo stops"
        return Finding(message, Location(str(path), 1), hint='save it as "UTF-8", without "BOM"')
    is_doubtful = _may_differ_in_planemo(text) or not (is_listed or _is_parsed(workspace, path))
    return _yaml_fault(path, text) if is_doubtful or _has_bare_tab(workspace, path, text) else None


def _may_differ_in_planemo(text: str) -> bool:
    """Whether a text that we can parse might stop PyYAML's parser in Python, which is too slow to try on every file."""
    if "\x7f" in text or (_SPACED_COLON.search(text) and _KEY_APART.search(text)):
        return True
    return not text.isascii() and bool(re.search(_ODD_CHARACTER, text))


def _has_bare_tab(workspace: Workspace, path: Path, text: str) -> bool:
    """Whether a tab stands outside quotes, where that parser mostly refuses it."""
    if "\t" not in text:
        return False
    try:
        document = workspace.document(path)
    except GxsmithError:
        return True
    if not isinstance(document, YamlDocument):
        return True
    return sum(scalar.count("\t") for scalar in document.quoted_scalars()) != text.count("\t")


def _is_parsed(workspace: Workspace, path: Path) -> bool:
    try:
        workspace.document(path)
    except GxsmithError:
        return False
    return True


def _yaml_fault(path: Path, text: str) -> Finding | None:
    read = yaml.compose if "<<" in text else yaml.load  # merged aliases can grow without bound once they are loaded
    try:
        read(text, yaml.SafeLoader)
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        hint = "indent it with spaces" if "'\\t'" in problem else None
        message = f"Planemo's lint reads {quoted(path.name)} as YAML, and stops: {problem}"
        return Finding(message, Location(str(path), mark.line + 1 if mark else None), hint=hint)
    return None


@check("ci-release")
def ci_release(submission: ReviewSubject) -> Results:
    """Planemo's lint finds the workflow's `release` in the changelog.

    It takes the first line that begins with `## [`, even an older entry or one in an example, and compares what stands
    between the brackets character for character.

    Fails:
        CHANGELOG.md: "```\\n## [VERSION] - DATE\\n```\\n\\n## [0.1] - 2026-03-01\\n\\nFirst release."
    """
    changelog, workflow = submission.changelog, submission.written
    if changelog is None or workflow is None or not submission.profile.lint:
        return
    release, latest = workflow.at("release").value, changelog.latest
    if latest is None or not isinstance(release, str) or latest.version not in (None, release.strip()):
        return  # changelog-missing, field-type or release-version reports it
    heading = _HEADING.search(changelog.text)
    at = changelog.locate(changelog.entries[0])
    if heading is None or not heading[1]:
        yield Finding('the lint finds no version: no line of the changelog begins with "## [" and a version', at)
    elif heading[1] != release:
        line = changelog.text.count("\n", 0, heading.start()) + 1
        message = f'the lint reads the version {quoted(heading[1])} on line {line}, and "release" is {quoted(release)}'
        yield Finding(message, at)
