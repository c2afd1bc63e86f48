class: GalaxyWorkflow
label: species_counts
doc: counts
release: "0.2"
creator:
  - class: Organization
    name: The gxsmith project

inputs:
  input_table:
    type: data

outputs:
  site_rows:
    outputSource: Keep one site/out_file1
  Species totals:
    outputSource: Sum the counts/out_file1

steps:
  Keep one site:
    tool_id: Filter1
    tool_version: 1.1.1
    in:
      input: input_table
    state:
      cond: c1=='pond_A17'
      header_lines: 0

  Sum the counts:
    tool_id: Grouping1
    tool_version: 2.1.4
    in:
      input1: Keep one site/out_file1
    state:
      groupcol: "2"
      ignorecase: false
      operations:
        - optype: sum
          opcol: "3"
          opround: "yes"
