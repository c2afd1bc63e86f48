"""A small workflow with every kind of name and value, and Markdown entries read against it."""

from gxsmith.changesets import parse_changeset
from gxsmith.document import parse
from gxsmith.edit.changeset.model import written_fields
from gxsmith.edit.engine.run import edit_workflow
from gxsmith.workflow.revision import Revision

WORKFLOW = """\
class: GalaxyWorkflow
label: Map and count
inputs:
  Raw reads: {type: data, doc: The reads.}
  Reference: data
  Minimum depth: {type: int, default: 10}
  Spare file: data
outputs:
  Counts: {outputSource: Count (per gene)/table}
  QC report: {outputSource: Report/html}
  Coverage plot: {outputSource: Plot/image}
steps:
  Trim reads:
    tool_id: toolshed.g2.bx.psu.edu/repos/iuc/fastp/fastp/0.23.4+galaxy0
    tool_version: 0.23.4+galaxy0
    in: {reads: Raw reads}
    tool_state: {filter: {min_length: 15, quality: 20, disable_adapters: false}, dedup: false, mode: fast}
    out: [trimmed, log, html]
  Map:
    tool_id: toolshed.g2.bx.psu.edu/repos/devteam/bowtie2/bowtie2/2.5.0+galaxy0
    tool_version: 2.5.0+galaxy0
    in: {reads: Trim reads/trimmed, genome: Reference}
    tool_state: {max_insert: 500, identity: 0.9, flags: [paired], genome_size: 4000000, seed: null}
    out: [bam, stats]
  Count (per gene):
    tool_id: counter
    tool_version: "1.0"
    in: {alignments: Map/bam, depth: Minimum depth}
    tool_state: {quality: 20, pattern: gene}
    out: [table]
  Report:
    tool_id: reporter
    tool_version: "1.0"
    in: {logs: [Trim reads/log, Map/stats]}
    tool_state: {title: ""}
    out: [html]
  Plot:
    tool_id: plotter
    tool_version: "1.0"
    in: {input: Map/bam}
    tool_state: {width: 800, height: 600}
    out: [image]
  Inner:
    in: {Table: Count (per gene)/table}
    run:
      class: GalaxyWorkflow
      inputs: {Table: data}
      outputs: {Sorted: {outputSource: Sort rows/out}}
      steps:
        Sort rows: {tool_id: sorter, tool_version: "1.0", in: {input: Table}, tool_state: {order: DESC}, out: [out]}
"""


def entry(kind, anchor, intent, acceptance="It is done.", number=1):
    return f"### {number}. {kind}\n\n- **Anchor:** {anchor}\n- **Intent:** {intent}\n- **Acceptance:** {acceptance}\n\n"


def applied(markdown, workflow=WORKFLOW):
    revision = Revision(parse(workflow, "workflow.gxwf.yml"))
    return edit_workflow(revision, parse_changeset(markdown, "changes.md"), drafting=True)


def read(markdown):
    """The own fields of each edit that is made, and the reason for each that is not."""
    found = []
    for outcome in applied(markdown).outcomes:
        fields = written_fields(outcome.edit) if outcome.edit else {}
        own = {key: value for key, value in fields.items() if key not in ("kind", "intent", "acceptance")}
        found.append(outcome.reason if outcome.status == "blocked" else own)
    return found
