"""Review a submission as it was before a change, so that the change answers only for what it has brought."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

from msgspec.structs import replace

from gxsmith.document.files import decode
from gxsmith.errors import GxsmithError, Location, quoted
from gxsmith.phrases import listed
from gxsmith.review.addresses import address_questions
from gxsmith.review.assess import Assessment
from gxsmith.review.identity import EarlierFindings
from gxsmith.review.record import Evidence
from gxsmith.review.sources.codeowners import CODEOWNERS_PLACES
from gxsmith.review.sources.history import History
from gxsmith.review.sources.plain import gather
from gxsmith.review.sources.repository import Relative, Repository
from gxsmith.review.sources.targets import choose_profile
from gxsmith.review.subject import Base, ReviewSubject, Target
from gxsmith.submission.changelog import CHANGELOG, Changelog, parse_changelog
from gxsmith.submission.discovery import has_workflow_name
from gxsmith.submission.settings import SETTINGS, Settings, Waiver
from gxsmith.validation.finding import Finding

__all__ = ["add_base", "removal_question", "settings_questions", "subject_out_of_scope"]


def add_base(submission: ReviewSubject, history: History) -> None:
    """Give a submission its earlier version, with the findings and the waivers of that version."""
    path = history.path_of(submission.descriptor)
    files = history.start.names_under(path.parent.as_posix())
    own = _earlier_path(path, files, history)
    waivers: list[Waiver] = []
    if own is None and not files:
        submission.base = Base(history.name, is_new=True, is_added=True)
    else:
        # A workflow that joins a folder does not answer for what is wrong with the folder.
        siblings = sorted(name for name in files if _is_workflow(name))
        stand_in = path.with_name(siblings[0]) if siblings else path
        earlier, root = _gather_earlier(submission, history, own or stand_in)
        waivers, earlier.waivers = earlier.waivers, []
        # Some checks go easier on what is published. They must see both versions in the same light.
        earlier.base = Base(
            history.name,
            is_new=False,
            files=frozenset(earlier.files),
            changelog=earlier.changelog,
            is_changed=False,
        )
        findings = Assessment(earlier).unmerged if own or siblings else []
        known = EarlierFindings(earlier, findings if own else _of_folder(findings, earlier), submission)
        changelog = earlier.changelog
        is_new = own is None and (changelog is None or changelog.latest is None)
        workflow = earlier.workflow if own else None
        submission.base = Base(
            history.name,
            is_new,
            files,
            workflow,
            changelog,
            is_added=own is None,
            are_new=known.are_new,
            is_unreadable=own is not None and workflow is None,
            newest_changelog=_newest_changelog(submission, changelog, history, (own or path).with_name(CHANGELOG)),
        )
        if own:
            submission.questions += address_questions(earlier, submission, history.name)
        if workflow:
            for view in workflow.walk():
                view.document.name = view.document.name.replace(str(root), str(history.root))
    _keep_earlier_waivers(submission, waivers, history.name)
    if submission.repository:
        submission.questions += settings_questions(submission.repository, history)


def removal_question(change: str, removed: list[str], at: Location | None = None) -> list[Evidence]:
    """The question that a ``change`` raises if it has removed workflows."""
    if not removed:
        return []
    return [Evidence(f"{change} removes {listed(removed)}; a person must judge what that breaks", at)]


def subject_out_of_scope(cause: str, given: str | None, repository: str | None) -> ReviewSubject:
    """What is reviewed of a change that leaves no workflow to look at. ``given`` is the profile that the user chose."""
    profile, reason = choose_profile(given, repository, [], native=True)
    why = f"{cause}, so the checklist does not apply"
    return ReviewSubject(
        target=Target(Path(), profile, reason, ""),
        descriptor=Path(),
        folder=Path(),
        out_of_scope=why,
        notes=[Evidence(f"Out of scope: {why}.")],
    )


def _newest_changelog(
    present: ReviewSubject, earlier: Changelog | None, history: History, path: Path
) -> Changelog | None:
    """The base branch's changelog, if both that branch and the change have gone on from the ``earlier`` one."""
    if not history.is_behind or earlier is None or present.changelog is None:
        return None
    if present.changelog.entries[:1] == earlier.entries[:1]:
        return None
    name = f"{history.name}:{path.as_posix()}"
    try:
        newest = parse_changelog(decode(history.read_newest(path.as_posix()) or b"", name), name)
    except GxsmithError:
        return None
    versions = {entry.version for entry in earlier.entries}
    return newest if newest.latest and newest.latest.version not in versions else None


def _is_workflow(name: str) -> bool:
    return "/" not in name and has_workflow_name(name)


def _earlier_path(path: Path, files: frozenset[str], history: History) -> Path | None:
    """Where a workflow was: under its own name, as its folder's one workflow that is gone, or in another folder."""
    if path.name in files:
        return path
    gone = [name for name in files if _is_workflow(name) and not (history.root / path.with_name(name)).exists()]
    if len(gone) == 1:
        return path.with_name(gone[0])
    moved = history.renamed.get(path.as_posix())
    if moved and moved in history.start.files:
        return Path(moved)
    return None if files else _in_moved_folder(path, history)


def _in_moved_folder(path: Path, history: History) -> Path | None:
    """Git misses a move that is not yet added, or that comes with a large edit. The workflow's name still tells."""
    namesakes = [Path(old) for old in history.start.files if old.rpartition("/")[2] == path.name]
    gone = [old for old in namesakes if history.is_removed(old.as_posix())]
    if len(gone) == 1:
        return gone[0]
    changelog = history.renamed.get(path.with_name(CHANGELOG).as_posix())
    if changelog is None:
        return None
    folder = Path(changelog).parent
    workflows = [folder / name for name in history.start.names_under(folder.as_posix()) if _is_workflow(name)]
    return workflows[0] if len(workflows) == 1 and history.is_removed(workflows[0].as_posix()) else None


class _EarlierRepository(Repository):
    """A copy of one earlier folder. The other workflows around it are taken to be the present ones."""

    def __init__(self, root: Path, present: Repository, folder: Path) -> None:
        super().__init__(root, root)
        self._present, self._present_folder = present, folder
        self.is_whole, self.origin, self.catalogue = present.is_whole, present.origin, present.catalogue
        self.settings = Settings()

    @cached_property
    def tools(self) -> dict[str, frozenset[str]]:
        return self._present.tools

    def relatives(self, folder: Path, tools: set[str]) -> list[Relative]:
        return self._present.relatives(self._present_folder, tools)


def _gather_earlier(present: ReviewSubject, history: History, path: Path) -> tuple[ReviewSubject, Path]:
    """Read the earlier folder as the present one was read. Also returns the top of the copy that it is in."""
    if present.repository:
        top = present.repository.root.relative_to(history.root)
        top = top if path.is_relative_to(top) else Path()
        root = history.copy_around(path, *((top / place).as_posix() for place in CODEOWNERS_PLACES))
        repository = _EarlierRepository(root / top, present.repository, present.real_folder)
    else:
        root, repository = history.copy_around(path), None
    return gather(replace(present.target, descriptor=root / path), repository, toolbox=present.toolbox), root


def _of_folder(findings: list[Finding], sibling: ReviewSubject) -> list[Finding]:
    """Those of a sibling's findings that are not about its own workflow or tests."""
    own = {str(sibling.descriptor), str(sibling.tests_path)}
    return [finding for finding in findings if finding.location.file not in own]


def _keep_earlier_waivers(submission: ReviewSubject, earlier: list[Waiver], base: str) -> None:
    """A change cannot excuse itself. A waiver that it adds to its folder is put to the reviewer, and is not applied."""
    granted = {waiver.scope for waiver in earlier}
    for waiver in submission.waivers:
        if waiver.scope not in granted:
            submission.questions.append(_added_waiver(waiver, base))
    submission.waivers = [waiver for waiver in submission.waivers if waiver.scope in granted]


def _added_waiver(waiver: Waiver, base: str) -> Evidence:
    text = f"The change adds a waiver of {quoted(waiver.check)}, with the reason {quoted(waiver.reason)}"
    return Evidence(f"{text}. It applies once it is in {base}", waiver.at)


def settings_questions(repository: Repository, history: History) -> list[Evidence]:
    """What the change does to the repository's settings. A mistake that it makes in them stops the review."""
    path = repository.shown / SETTINGS
    before = history.start.read(history.path_of(path).as_posix())
    after = path.read_bytes() if path.is_file() else None
    questions = list(_removed_definitions(repository, history, Location(str(path))))
    if (before or b"").splitlines() != (after or b"").splitlines():
        questions += _differences(repository.settings, repository.written_settings(), history.name, Location(str(path)))
    return questions


def _removed_definitions(repository: Repository, history: History, at: Location) -> Iterator[Evidence]:
    """A step whose tool has lost its definition goes unchecked, whatever the change does to it."""
    folders = tuple(f"{name}/".removeprefix("./") for name in history.paths_of(repository.settings.tool_dirs))
    definitions = (name for name in history.start.files if name.startswith(folders) and name.endswith(".xml"))
    if folders and (removed := sorted(filter(history.is_removed, definitions))):
        yield Evidence(f"The change removes {listed(removed)} from the tool folders, so steps may go unchecked", at)


def _differences(old: Settings, new: Settings, base: str, at: Location) -> Iterator[Evidence]:
    checks = sorted(check for check in {*old.weights, *new.weights} if old.weights.get(check) != new.weights.get(check))
    changed = [f"the weight of {quoted(check)}" for check in checks]
    others = {
        "the profile": (old.profile, new.profile),
        "the tool folders": (old.tool_dirs, new.tool_dirs),
        "the waivers": ([one.scope for one in old.waivers], [one.scope for one in new.waivers]),
        "the holds": ([(one.tool, one.paths) for one in old.holds], [(one.tool, one.paths) for one in new.holds]),
    }
    changed += [name for name, (before, after) in others.items() if before != after]
    what = f": {', '.join(changed)}" if changed else ""
    yield Evidence(f"The change edits the repository's settings{what}. This review keeps to those of {base}", at)
    granted = {waiver.scope for waiver in old.waivers}
    yield from (_added_waiver(waiver, base) for waiver in new.waivers if waiver.scope not in granted)
