"""Fuzz one target with atheris: ``python fuzz/run.py spans|patcher|markdown|merge FOLDER SECONDS``.

FOLDER keeps the corpus from run to run. The run goes on after a failure, and leaves the shortest input for each
kind of failure in FOLDER/failures.
"""

import sys
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["gxsmith"]):
    from targets import TARGETS

    import gxsmith.document.json.patch
    import gxsmith.document.yaml.patch
    import gxsmith.document.yaml.text
    import gxsmith.foundry.markdown.reader  # noqa: F401 (the product imports these on use, too late to be instrumented)


def main():
    name, folder, seconds = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    corpus, failures = folder / "corpus", folder / "failures"
    for path in (corpus, failures):
        path.mkdir(parents=True, exist_ok=True)
    for seed in Path(__file__).with_name("seeds").iterdir():
        if (seed.suffix == ".md") == (name == "markdown") and name != "merge":
            (corpus / seed.name).write_bytes(b"seed" * (name == "patcher") + seed.read_bytes())

    def attempt(data):
        try:
            TARGETS[name](data)
        except Exception as error:
            frame = traceback.extract_tb(error.__traceback__)[-1]
            kept = failures / f"{type(error).__name__}-{Path(frame.filename).stem}-{frame.lineno}-{len(data) % 8}"
            if not kept.exists() or len(data) < kept.stat().st_size:
                kept.write_bytes(data)

    limits = [
        f"-max_total_time={seconds}",
        f"-max_len={25 if name == 'merge' else 1200}",
        "-len_control=0",
        "-timeout=25",
        f"-artifact_prefix={failures}/",
    ]
    atheris.Setup([sys.argv[0], str(corpus), *limits], attempt)
    atheris.Fuzz()


main()
