"""Fuzz one target with atheris: ``python fuzz/run.py spans|patcher|markdown|merge FOLDER SECONDS``.

FOLDER keeps the corpus from run to run. The run goes on after a failure, and leaves the shortest input for each
kind of failure in FOLDER/failures.
"""

import importlib
import pkgutil
import random
import re
import sys
import traceback
from pathlib import Path

import atheris

_TARGETS = {
    "spans": ("document_targets", ["gxsmith.document"], 1200),
    "patcher": ("document_targets", ["gxsmith.document"], 1200),
    "markdown": ("markdown_target", ["gxsmith.foundry.markdown"], 400),
    "merge": ("merge_target", ["gxsmith.merge", "gxsmith.diff.three_way", "gxsmith.edit.derive"], 79),
}
"""Each target's module, the packages whose coverage guides the fuzzer, and the longest input."""
_RANDOM_SEEDS = 50
_LONGEST_RUN = 120
"""In seconds. An input that takes longer counts as a hang, and ends the run."""


def instrument(packages):
    """Only these packages are traced, since tracing is slow. The product would import some of their modules later."""
    prefixes = tuple(packages)
    root = importlib.import_module("gxsmith")
    for found in pkgutil.walk_packages(root.__path__, "gxsmith."):
        if found.name.startswith(prefixes):
            for value in vars(importlib.import_module(found.name)).copy().values():
                for function in functions_in(value, found.name):
                    atheris.instrument_func(function)


def functions_in(value, module):
    """A function of this module, or the methods and properties of one of its classes."""
    members = vars(value).values() if isinstance(value, type) else [value]
    functions = [getattr(member, "fget", getattr(member, "__wrapped__", member)) for member in members]
    return [one for one in functions if hasattr(one, "__code__") and one.__module__ == module]


def seeds(name):
    """The first inputs. Where bytes choose an input's parts, they are random."""
    chance = random.Random(0)
    choices = [b"\xff" + chance.randbytes(chance.randrange(14, 80)) for _ in range(_RANDOM_SEEDS)]
    if name == "merge":
        return [data[1:] for data in choices]
    paths = sorted(Path(__file__).with_name("seeds").iterdir())
    if name == "markdown":
        return choices + [path.read_bytes() for path in paths if path.suffix == ".md"]
    prefix = b"seed" if name == "patcher" else b""
    return [prefix + path.read_bytes() for path in paths if path.suffix != ".md"]


def kind_of(error):
    """A file name for a kind of failure: where it was raised, and for a failed check its message."""
    frame = traceback.extract_tb(error.__traceback__)[-1]
    words = re.findall("[a-z]+", str(error))[:8] if isinstance(error, AssertionError) else []
    return "-".join([type(error).__name__, Path(frame.filename).stem, str(frame.lineno), *words])


def main():
    name, folder, seconds = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    module, packages, longest = _TARGETS[name]
    sys.path.append(str(Path(__file__).parents[1] / "tests"))
    instrument(packages)
    target = getattr(importlib.import_module(module), name)
    corpus, failures = folder / "corpus", folder / "failures"
    for path in (corpus, failures):
        path.mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(seeds(name)):
        (corpus / f"seed-{number}").write_bytes(data)

    def attempt(data):
        try:
            target(data)
        except Exception as error:
            kept = failures / f"{kind_of(error)}-{len(data) % 8}"  # one place can fail for several causes
            if not kept.exists() or len(data) < kept.stat().st_size:
                kept.write_bytes(data)

    limits = [f"-max_total_time={seconds}", f"-max_len={longest}", f"-timeout={_LONGEST_RUN}", "-len_control=0"]
    atheris.Setup([sys.argv[0], str(corpus), *limits, f"-artifact_prefix={failures}/"], attempt)
    atheris.Fuzz()


main()
