"""The keys that each part of a gxformat2 file may have, including those that its converter drops."""

__all__ = ["INPUT_KEYS", "NUMBER_KEYS", "OUTPUT_KEYS", "STEP_KEYS", "WORKFLOW_KEYS"]

_NAMING_KEYS = ("id", "label", "name", "doc", "annotation", "uuid")
WORKFLOW_KEYS = (
    *_NAMING_KEYS,
    *("class", "format-version", "inputs", "outputs", "steps", "report", "comments", "tags"),
    *("creator", "license", "release", "readme", "help", "doi", "logo_url"),
)
INPUT_KEYS = (
    *_NAMING_KEYS,
    *("type", "position", "optional", "default", "format", "collection_type", "column_definitions", "fields"),
    *("restrictions", "suggestions", "restrictOnConnections", "validators", "tag", "multiple"),
)
NUMBER_KEYS = (*INPUT_KEYS, "min", "max")
OUTPUT_KEYS = (*_NAMING_KEYS, "outputSource", "source", "type")
STEP_KEYS = (
    *_NAMING_KEYS,
    *("type", "position", "errors", "when", "run"),
    *("tool_id", "tool_version", "tool_shed_repository", "tool_uuid", "content_id", "state", "tool_state"),
    *("in", "out", "connect", "runtime_inputs", "post_job_actions"),
)
