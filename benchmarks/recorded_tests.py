"""Record tests for small workflows on a real Galaxy, and see whether they are steady and notice seeded changes.

Usage: python benchmarks/recorded_tests.py FOLDER [WORKFLOW_NAME]...

Start a Galaxy with ``cd tests && python -m support.servers galaxy``, and set the variables that it prints. The
workflows and each verdict are kept in FOLDER, so a second run goes on where the first one stopped.

Each workflow gets its test from ``--init`` and ``--record``. The test is then run three times by gxsmith and once by
plain Planemo. Each seeded change replaces one text in the workflow or in its test data. It counts only if the run ends
and an output differs from that of the unchanged workflow, and is caught if a check then fails.

The test server's SQLite database is sometimes locked, and it then answers 500 or loses a job. A run that stops before
any check is tried is therefore repeated.
"""

import json
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from gxsmith.testrun import run_tests
from gxsmith.testrun.authoring.content import read_content
from gxsmith.testrun.authoring.outline import init_tests
from gxsmith.testrun.outputs import Collection, Dataset
from gxsmith.validation import validate_workflows
from support.stock_workflows import WORKFLOWS

AT_ONCE = 5
ATTEMPTS = 5
PATIENCE = 300  # seconds for one run
RUNS_IN_A_ROW = 3
VERDICTS_OF_CHECKS = ("assertion-failure", "missing-output")
URL, KEY = os.environ["GXSMITH_TEST_GALAXY_URL"], os.environ["GXSMITH_TEST_GALAXY_KEY"]


def remember(folder, name, work):
    file = folder / f"{name}.json"
    folder.mkdir(parents=True, exist_ok=True)
    if not file.exists():
        for _ in range(ATTEMPTS):
            found = work()
            print(folder.name, name, "ended" if found["ended"] else found, file=sys.stderr, flush=True)
            if found["ended"]:
                break
        file.write_text(json.dumps(found))


def plain(output):
    """An output as plain values, to compare it with another run's."""
    if isinstance(output, Collection):
        return [[name, plain(element)] for name, element in output.elements.items()]
    if isinstance(output, Dataset):
        return read_content(output.path).text if output.path else None
    return repr(output)


def verdict(workflow, **options):
    run = run_tests(workflow, URL, KEY, keep_in=workflow.parent.parent / "kept", timeout=PATIENCE, **options)
    outputs = {label: plain(output) for kept in run.kept for label, output in kept.outputs.items()}
    problems = [problem.message for problem in run.result.problems] or run.result.not_run_reason
    has_ended = run.result.status == "pass" or run.result.failure_modality in VERDICTS_OF_CHECKS
    return {"status": run.result.status, "ended": has_ended, "problems": problems, "outputs": outputs}


def record(example, folder):
    shutil.rmtree(folder / "base", ignore_errors=True)
    workflow = example.write(folder / "base")
    assert not init_tests(workflow, example.inputs).missing
    return verdict(workflow, record=True)


def under_planemo(workflow):
    planemo = Path(sys.executable).with_name("planemo")
    options = ["--engine", "external_galaxy", "--galaxy_url", URL, "--galaxy_user_key", KEY, "--no_shed_install"]
    done = subprocess.run(
        [planemo, "test", *options, "--test_timeout", str(PATIENCE), workflow],
        cwd=workflow.parents[1],
        capture_output=True,
        text=True,
    )
    report = workflow.parents[1] / "tool_test_output.json"
    statuses = [test["data"]["status"] for test in json.loads(report.read_text())["tests"]] if report.exists() else []
    has_ended = statuses in (["success"], ["failure"])
    return {"status": "pass" if done.returncode == 0 else "fail", "ended": has_ended, "log": done.stdout[-500:]}


def seeded(example, folder, number):
    target = folder / f"seed-{number}"
    shutil.rmtree(target, ignore_errors=True)
    workflow = example.write(target, example.seeds[number])
    shutil.copy(next((folder / "base").glob("*-tests.yml")), target)
    return verdict(workflow, check=False)


def stages(example, folder):
    """The work on one workflow by name, in stages that follow one another."""
    workflow = folder / "base" / example.file_name
    seeds = {f"seed-{number}": partial(seeded, example, folder, number) for number in range(len(example.seeds))}
    runs = [{f"run-{number}": partial(verdict, workflow)} for number in range(RUNS_IN_A_ROW)]
    return [{"record": partial(record, example, folder)}, seeds, {"planemo": partial(under_planemo, workflow)}, *runs]


def score(example, folder):
    found = {file.stem: json.loads(file.read_text()) for file in folder.glob("*.json")}
    seeds = {seed: found[f"seed-{number}"] for number, seed in enumerate(example.seeds)}
    altering = [seed for seed, run in seeds.items() if run["ended"] and run["outputs"] != found["record"]["outputs"]]
    return {
        "valid": validate_workflows([folder / "base" / example.file_name])[0].status == "pass",
        "steady": all(found[f"run-{number}"]["status"] == "pass" for number in range(RUNS_IN_A_ROW)),
        "planemo": found["planemo"]["status"] == "pass",
        "altering": len(altering),
        "missed": [seed for seed in altering if seeds[seed]["status"] == "pass"],
    }


def main(top, *names):
    examples = [example for example in WORKFLOWS if example.name in names or not names]
    folders = [Path(top).absolute() / example.name for example in examples]
    recordings, *later = [
        [(folder, *item) for folder, items in zip(folders, stage, strict=True) for item in items.items()]
        for stage in zip(*map(stages, examples, folders), strict=True)
    ]
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for work in (recordings, chain(*later)):
            list(pool.map(lambda one: remember(*one), work))
    scores = list(map(score, examples, folders))
    for example, found in zip(examples, scores, strict=True):
        print(example.file_name, found)
    for key, words in (("valid", "are valid"), ("steady", "pass every run"), ("planemo", "pass under Planemo")):
        print(f"{sum(one[key] for one in scores)} of {len(scores)} recorded tests {words}")
    altering, missed = sum(one["altering"] for one in scores), sum(len(one["missed"]) for one in scores)
    seeds = sum(len(example.seeds) for example in examples)
    print(f"{altering} of {seeds} seeded changes alter an output, and {altering - missed} of those fail the test")


if __name__ == "__main__":
    main(*sys.argv[1:])
