"""How many of IWC's merged updates the review sends back, and whether it catches a fault planted in each.

    python benchmarks/updates.py UPDATES_FOLDER [--part developed|held-back] [--plant none|one|all] [--list]

UPDATES_FOLDER is ``iwc/updates.tar.xz``, unpacked. Each update is reviewed as ``review . --base HEAD`` would, in a
checkout that has its earlier folder committed. A third of the folders, chosen by a hash of their name, are held back.
"""

import argparse
import csv
import hashlib
import json
import os
import re
import shutil
import statistics
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from gxsmith.render.review.files import render_reviews
from gxsmith.review import review_submissions
from gxsmith.submission.discovery import find_test_file


def is_held_back(update):
    family = re.sub(r"[\W_]", "", Path(update["folder"]).name).lower()
    return int(hashlib.sha256(family.encode()).hexdigest(), 16) % 3 == 0


def check_out(source, root):
    """A checkout with the earlier files committed, and the later ones in its working tree."""
    shutil.copytree(source / "before", root, copy_function=shutil.copyfile)
    identity = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.org", "-c", "core.compression=1"]
    for command in (["init", "-q"], ["add", "-A"], ["commit", "-qm", "Before"]):
        subprocess.run(["git", *identity, "-C", root, *command], check=True)
    for entry in root.iterdir():
        if entry.name != ".git":
            shutil.rmtree(entry)
    shutil.copytree(source / "after", root, dirs_exist_ok=True, copy_function=shutil.copyfile)


def edited_workflow(path, edit):
    workflow = json.loads(path.read_text(encoding="utf-8"))
    return {path: json.dumps(workflow, indent=4)} if edit(workflow, list(workflow["steps"].values())) else None


def plant_output_label(path):
    def edit(workflow, steps):
        outputs = [output for step in steps if step["tool_id"] for output in step.get("workflow_outputs") or ()]
        if outputs:
            outputs[-1]["label"] = "planted_output_label"
        return outputs

    return edited_workflow(path, edit)


def plant_input_label(path):
    def edit(workflow, steps):
        inputs = [step for step in steps if step["type"].endswith("_input")]
        if inputs:
            inputs[0]["label"] = "planted_input_label"
        return inputs

    return edited_workflow(path, edit)


def plant_license(path):
    return edited_workflow(path, lambda workflow, steps: not workflow.update(license="CC-BY-NC-4.0"))


def plant_dangling_connection(path):
    def edit(workflow, steps):
        connected = [step["input_connections"] for step in steps if step["tool_id"] and step["input_connections"]]
        if connected:
            connected[-1][next(iter(connected[-1]))] = {"id": 9999, "output_name": "output"}
        return connected

    return edited_workflow(path, edit)


def plant_local_path(path):
    def edit(workflow, steps):
        tools = [step for step in steps if step["tool_id"]]
        if tools:
            state = json.loads(tools[0]["tool_state"]) | {"reference_path": "/home/someone/genomes/planted.fa"}
            tools[0]["tool_state"] = json.dumps(state)
        return tools

    return edited_workflow(path, edit)


def plant_test_key(path):
    tests = find_test_file(path)
    text = tests.read_text(encoding="utf-8") if tests else ""
    planted = re.sub(r"(?m)^( +outputs: *\n(?: *(?:#.*)?\n)* +[\"']?)(?=\w)", r"\1Planted ", text, count=1)
    return {tests: planted} if planted != text else None


def plant_large_file(path):
    return {path.parent / "test-data" / "planted.txt": "0" * 200_000}


def plant_release(path):
    return edited_workflow(path, lambda workflow, steps: not workflow.update(release="99.9"))


FAULTS = {
    "output-name": plant_output_label,
    "input-name": plant_input_label,
    "license-terms": plant_license,
    "source-unknown": plant_dangling_connection,
    "fixed-location": plant_local_path,
    "test-output-key": plant_test_key,
    "large-file": plant_large_file,
    "release-version": plant_release,
}
"""How to plant a fault, under the check that must call it new and required."""


def catches(check, files, root, unplanted):
    """Whether the check asks for a new fix that it does not ask for without the fault."""
    originals = {path: path.read_bytes() if path.exists() else None for path in files}
    for path, text in files.items():
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
    planted = review_submissions([root], base="HEAD")
    for path, data in originals.items():
        if data is None:
            path.unlink()
        else:
            path.write_bytes(data)
    return bool(new_fixes(planted, check) - new_fixes(unplanted, check))


def new_fixes(reviews, check):
    return {one.message for review in reviews for one in review.required_fixes if one.new and one.check == check}


def planted_faults(root, folder, number, plant):
    """The faults that fit an update. With ``one``, the kinds take turns."""
    workflow = min((root / "workflows" / folder).glob("*.ga"))
    checks = list(FAULTS)
    checks = checks[number % len(checks) :] + checks[: number % len(checks)]
    fitting = [(check, files) for check in checks if (files := FAULTS[check](workflow))]
    return fitting[:1] if plant == "one" else fitting


def visible_lines(review):
    """The lines of the Markdown that hold text and are not folded away."""
    unfolded = re.sub(r"(?s)(</summary>).*?</details>", r"\1", render_reviews([review], "markdown"))
    return sum(bool(line.strip()) for line in unfolded.split("\n"))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--part", choices=["developed", "held-back"])
    parser.add_argument("--plant", choices=["none", "one", "all"], default="one")
    parser.add_argument("--list", action="store_true", help="print the required fixes of each update")
    options = parser.parse_args()
    with (options.folder / "updates.tsv").open(encoding="utf-8") as table:
        updates = list(csv.DictReader(table, delimiter="\t", quoting=csv.QUOTE_NONE))
    if options.part:
        updates = [update for update in updates if is_held_back(update) == (options.part == "held-back")]
    totals, red, checks, planted, lines = Counter(), Counter(), Counter(), Counter(), []
    for number, update in enumerate(updates):
        group = (
            "held back" if is_held_back(update) else "developed",
            "bot" if update["authors"] == "bot" else "others",
        )
        with tempfile.TemporaryDirectory() as temporary:
            root = Path(temporary, "iwc")
            check_out(options.folder / "updates" / update["name"], root)
            reviews = review_submissions([root], base="HEAD")
            fixes = [finding for review in reviews for finding in review.required_fixes]
            totals[group] += 1
            red[group] += bool(fixes)
            checks.update({finding.check for finding in fixes})
            lines += map(visible_lines, reviews)
            if options.list and fixes:
                print(update["name"], update["authors"], update["date"], group[0], flush=True)
                for text in dict.fromkeys(
                    f"{one.check}{'' if one.new else ' (older)'}: {one.message}" for one in fixes
                ):
                    print(f"    {text.replace(temporary + os.sep, '')}")
            if options.plant != "none":
                for check, files in planted_faults(root, update["folder"], number, options.plant):
                    is_caught = catches(check, files, root, reviews)
                    planted[is_caught] += 1
                    if not is_caught:
                        print(f"missed: {check} in {update['name']}")
    for group in sorted(totals):
        print(f"{', '.join(group)}: {red[group]} of {totals[group]} sent back ({red[group] / totals[group]:.1%})")
    print("updates sent back, by check:", dict(checks.most_common()))
    print(f"planted faults caught: {planted[True]} of {planted.total()}")
    print(
        f"lines to read: median {statistics.median(lines)}, at most 25 in {sum(n <= 25 for n in lines)} of {len(lines)}"
    )


if __name__ == "__main__":
    main()
