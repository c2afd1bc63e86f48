"""The directives of a workflow's report, and the syntax that Planemo's lint holds them to.

gxformat2 has the same rules, but takes longer to import than a review takes to run. A test compares the two.
"""

import re
from collections.abc import Iterator

from gxsmith.errors import quoted
from gxsmith.patterns import lazy_regex

__all__ = ["ARGUMENT_VALUE", "DIRECTIVE_ARGUMENTS", "LONGEST_QUOTE", "is_bare_directive", "lint_faults"]

_DATASET = "input output history_dataset_id"
_JOB = "step job_id implicit_collection_jobs_id"
_LINKS = ("access", "resources", "help", "support", "citation", "terms", "organization")
_ARGUMENTS = {
    **{f"history_dataset_{name}": _DATASET for name in ("display", "embedded", "peek", "info", "name", "type")},
    "history_dataset_as_image": f"{_DATASET} path",
    "history_dataset_index": f"{_DATASET} path",
    "history_dataset_link": f"{_DATASET} path label",
    "history_dataset_as_table": f"{_DATASET} path title footer show_column_headers compact",
    "history_dataset_collection_display": "input output history_dataset_collection_id",
    "history_link": "history_id",
    "workflow_display": "workflow_id workflow_checkpoint",
    "workflow_image": "workflow_id workflow_checkpoint size",
    "workflow_license": "workflow_id",
    **dict.fromkeys(("job_metrics", "job_parameters", "tool_stderr", "tool_stdout"), _JOB),
    **dict.fromkeys(("generate_galaxy_version", "generate_time", "invocation_inputs", "invocation_outputs"), ""),
    **{f"instance_{name}_link": "" for name in _LINKS},
    "invocation_time": "invocation_id",
}
DIRECTIVE_ARGUMENTS: dict[str, tuple[str, ...] | None] = {
    **{name: (*arguments.split(), "collapse") for name, arguments in _ARGUMENTS.items()},
    "visualization": None,
}
"""The arguments of each directive. None stands for any."""

LONGEST_QUOTE = 120
"""How many characters of a report a message repeats."""
ARGUMENT_VALUE = r"""(?:[\w-]+|"[^"]+"|'[^']+')"""  # Sort, "Top species"
_FENCE = "```"
_ARGUMENT = rf"\s*([\w|]+)\s*=\s*{ARGUMENT_VALUE}\s*"  # output="Top species"
_CALL = lazy_regex(rf"\s*(?P<name>\w+)\s*\((?P<arguments>{_ARGUMENT}(?:,{_ARGUMENT})*)?\)")  # job_metrics(step=Sort)


def is_bare_directive(text: str) -> bool:
    """Whether a text is a directive with no arguments. Most reports have no others, and this test needs no pattern."""
    return text.endswith("()") and text.removesuffix("()") in DIRECTIVE_ARGUMENTS


def lint_faults(markdown: str) -> Iterator[str]:
    """What the lint refuses in a report, each as the end of a sentence that begins with "the report"."""
    is_fenced = is_directive = False
    calls = 0
    for number, line in enumerate(markdown.splitlines(), 1):
        if line.startswith(_FENCE):
            is_directive = not is_fenced and line.removeprefix(_FENCE).lstrip().startswith("galaxy")
            is_fenced, calls = not is_fenced, 0
        elif is_directive:
            calls += 1
            if fault := _line_fault(line, is_first=calls == 1):
                yield f"has {fault}, on its line {number}"
    if is_directive:
        yield 'has a "galaxy" block that is never closed'


def _line_fault(line: str, *, is_first: bool) -> str | None:
    if not line.strip():
        return 'an empty line in a "galaxy" block'
    if is_first and is_bare_directive(line):
        return None
    call = _CALL.match(line)
    if call is None or call["name"] not in DIRECTIVE_ARGUMENTS:
        return f'a line in a "galaxy" block that is not a whole directive: {quoted(line.strip()[:LONGEST_QUOTE])}'
    if not is_first:
        return f'{call["name"]} after another line of its "galaxy" block'
    allowed = DIRECTIVE_ARGUMENTS[call["name"]]
    for argument in re.findall(_ARGUMENT, call["arguments"] or ""):
        if allowed is not None and argument not in allowed:
            return f"the argument {quoted(argument)}, which the lint does not allow for {call['name']}"
    return None
