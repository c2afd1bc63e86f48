"""Run generated workflows on a real Galaxy, and compare each result with what ``validate`` says.

Usage: python benchmarks/galaxy_runs.py CACHE_FOLDER SEED COUNT

Start a Galaxy with ``cd tests && python -m support.servers galaxy``, and set the variables that it prints. Its verdicts
are kept in CACHE_FOLDER, so a second run asks it nothing.
"""

import os
import sys
from collections import Counter
from contextlib import closing
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from gxsmith.tools.toolbox import Toolbox
from support.flow_scores import score
from support.galaxy_runs import Runner
from support.random_workflows import random_workflows
from support.server_install import stock_tool_folder


def main(cache, seed, count):
    builders = random_workflows(int(seed), int(count))
    url, key = os.environ["GXSMITH_TEST_GALAXY_URL"], os.environ["GXSMITH_TEST_GALAXY_KEY"]
    with closing(Runner(url, key, Path(cache))) as runner:
        verdicts = runner.verdicts(builders)
    toolbox = Toolbox(tool_dirs=[stock_tool_folder()], offline=True)
    scores = [score(builder, verdict, toolbox) for builder, verdict in zip(builders, verdicts, strict=True)]
    for number, found in enumerate(scores):
        if not found.agrees or found.wrong_shapes:
            print(number, found.outcome, found.verdict["why"], *found.errors, found.wrong_shapes or "", sep="\n  ")
    for outcome, total in sorted(Counter(found.outcome for found in scores).items()):
        print(f"{outcome}: {total}")
    shapes = [pair for found in scores for pair in found.shapes.values()]
    unknown, right = sum(ours is None for ours, _ in shapes), sum(ours == theirs for ours, theirs in shapes)
    print(f"shapes of {len(shapes)} outputs: {right} right, {unknown} not known, {len(shapes) - right - unknown} wrong")


if __name__ == "__main__":
    main(*sys.argv[1:])
