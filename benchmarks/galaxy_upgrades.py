"""Choose real steps and workflows whose tools have definitions, and have a real Galaxy upgrade them."""

import json
import time
from contextlib import suppress
from itertools import islice

import bump_judge as judge
import psutil

STEPS_IN_A_WORKFLOW = 25
IDLE_SECONDS = 10


def distinct_bumps(tools, iwc):
    """Each distinct step that IWC moved between two versions that both have a definition, with its new version."""
    found = {}
    for row in judge.rows(tools.folder / "bumps.tsv"):
        if {row["old_version"], row["new_version"]} <= set(tools.versions.get(row["tool"], ())):
            workflow = json.loads((iwc / "edits" / "blobs" / f"{row['old_blob']}.ga").read_bytes())
            step = judge.step_at(workflow, row["step"])[1]
            found.setdefault(identity(step, row["new_version"]), (step, row["new_version"]))
    return found


def moves_to_newest(tools, iwc):
    """Each distinct step of IWC's history that has a newer definition, unless it made that move there."""
    found = {}
    for workflow in history(iwc):
        for _, step in judge.tool_steps(workflow):
            if (
                tools.has(step)
                and (newest := tools.versions[judge.lineage(step["tool_id"])][-1]) != step["tool_version"]
            ):
                found.setdefault(identity(step, newest), (step, newest))
    made = distinct_bumps(tools, iwc)
    return {key: move for key, move in found.items() if key not in made}


def identity(step, version):
    return judge.lineage(step["tool_id"]), step["tool_version"], version, step["tool_state"]


def history(iwc):
    """Every version of every workflow that is JSON."""
    for path in sorted((iwc / "edits" / "blobs").glob("*.ga")):
        with suppress(ValueError):
            yield json.loads(path.read_bytes())


def whole_workflows(tools, iwc):
    """The versions of IWC's workflows in which every step has a definition, pointed at the shed."""
    for workflow in history(iwc):
        steps = [step for _, step in judge.tool_steps(workflow)]
        if steps and all(map(tools.has, steps)):
            for step in steps:
                tools.point_here(step)
            yield workflow


def upgraded(galaxy, workflow, actions):
    """Import, upgrade and export a workflow, as IWC's bot has Galaxy do."""
    stored = galaxy.api("POST", "workflows", json={"workflow": workflow})["id"]
    galaxy.api("PUT", f"workflows/{stored}/refactor", json={"actions": actions})
    return galaxy.api("GET", f"workflows/{stored}/download")


def moved_steps(galaxy, tools, moves):
    """For each batch of steps: the workflow that holds them, their new versions by label, and Galaxy's export."""
    moves = iter(moves)
    while batch := list(islice(moves, STEPS_IN_A_WORKFLOW)):
        yield from _moved_batch(galaxy, tools, batch)


def _moved_batch(galaxy, tools, batch):
    """A batch that Galaxy refuses is halved until the step at fault is alone. That one has a ``refusal``."""
    workflow = tools.workflow_of([step for step, _ in batch])
    labels = [step["label"] for step in workflow["steps"].values() if step["type"] == "tool"]
    versions = {label: version for label, (_, version) in zip(labels, batch, strict=True)}
    actions = [
        {"action_type": "upgrade_tool", "step": {"label": label}, "tool_version": version}
        for label, version in versions.items()
    ]
    try:
        yield {"workflow": workflow, "versions": versions, "export": upgraded(galaxy, workflow, actions)}
    except RuntimeError as error:
        if len(batch) == 1:
            yield {"workflow": workflow, "versions": versions, "refusal": str(error)}
        else:
            half = len(batch) // 2
            yield from _moved_batch(galaxy, tools, batch[:half])
            yield from _moved_batch(galaxy, tools, batch[half:])


def timed_upgrades(galaxy, workflows):
    """The workflows that Galaxy can upgrade, and the wall time and its server's CPU time for each.

    One upgrade beforehand warms the server. Galaxy leaves the steps inside subworkflows as they are.
    """
    actions = [{"action_type": "upgrade_all_steps"}]
    cpu_time = _request_clock(_server_at(galaxy.url))
    upgraded(galaxy, workflows[0], actions)
    for workflow in workflows:
        wall, cpu = time.perf_counter(), cpu_time()
        with suppress(RuntimeError):
            upgraded(galaxy, workflow, actions)
            yield {"workflow": workflow, "wall": time.perf_counter() - wall, "cpu": cpu_time() - cpu}


def _request_clock(server):
    """A clock of the CPU time that a server spends on requests. Threads that poll while it is idle do not count."""

    def by_thread():
        return {thread.id: thread.user_time + thread.system_time for thread in server.threads()}

    before = by_thread()
    time.sleep(IDLE_SECONDS)
    polling = {thread for thread, spent in by_thread().items() if spent > before.get(thread, 0)} - {server.pid}
    return lambda: sum(server.cpu_times()[:2]) - sum(spent for each, spent in by_thread().items() if each in polling)


def _server_at(url):
    address = url.partition("://")[2]
    return next(process for process in psutil.process_iter(["cmdline"]) if address in (process.info["cmdline"] or ()))
