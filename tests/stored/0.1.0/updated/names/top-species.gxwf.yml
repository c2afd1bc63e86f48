class: GalaxyWorkflow
label: Top species
doc: This workflow sums sightings to generate a short list of species.
license: Apache-2.0
release: "0.1"
creator:
  - class: Organization
    name: The gxsmith project
tags:
  - ecology
  - birds

inputs:
  Field notes:
    type: data
    format: [tabular]
    doc: One header line, then site, species and count, separated by tabs.
  Number of species:
    type: int
    default: 2
    doc: How many species the short list holds.
  Rows to keep:
    type: string
    default: c3>0

outputs:
  Species totals:
    outputSource: Rank the species/Totals in order
  Short list:
    outputSource: Keep the top species/out_file1
  Table body:
    outputSource: Cut the header/out_file1

steps:
  Cut the header:
    doc: The header is one line.
    tool_id: Remove beginning1
    tool_version: 1.0.0
    in:
      input: Field notes
    state:
      num_lines: 1
    out:
      out_file1: {}

  # A count of 0 means that someone looked and saw none.
  Drop empty counts:
    tool_id: Filter1
    tool_version: 1.1.1
    in:
      input: Cut the header/out_file1
      cond: Rows to keep
    state:
      header_lines: 0
    out:
      out_file1:
        hide: true

  Rank the species:
    doc: Sums the counts of each species, and puts the largest total first.
    in:
      Rows to rank: Drop empty counts/out_file1
    run:
      class: GalaxyWorkflow
      label: Species ranking
      inputs:
        Rows to rank:
          type: data
          format: [tabular]
      outputs:
        Totals in order:
          outputSource: Sort by total/out_file1
      steps:
        # Inside a subworkflow, Galaxy wants a value for every parameter, even null.
        Sum the counts:
          tool_id: Grouping1
          tool_version: 2.1.4
          in:
            input1: Rows to rank
          state:
            groupcol: "2"
            ignorecase: true # "Wren" and "wren" are one species
            ignorelines: null
            operations:
              - optype: sum
                opcol: "3"
                opround: "no"
                opdefault: null
          out:
            out_file1:
              hide: true
        Sort by total:
          tool_id: sort1
          tool_version: 1.2.0
          in:
            input: Sum the counts/out_file1
          state:
            column: "2"
            style: num
            order: DESC
            header_lines: 0
          out:
            out_file1:
              rename: Species totals

  Keep the top species:
    tool_id: Show beginning1
    tool_version: 1.0.2
    in:
      input: Rank the species/Totals in order
      lineNum: Number of species
    state:
      header: false
    out:
      out_file1:
        rename: The short list

comments:
  - type: frame
    title: Tidy the table
    color: blue
    position: [260, 0]
    size: [780, 220]
    contains_steps:
      - Cut the header
      - Drop empty counts
  - type: markdown
    text: Counts of 0 are dropped.
    position:
      - 0
      - 40
    size:
      - 400
      - 160

report:
  markdown: |
    # Top species

    The most common species, each with its total count:

    ```galaxy
    history_dataset_as_table(output="Short list")
    ```

    The start of the table that they come from:

    ```galaxy
    history_dataset_peek(input="Field notes")
    ```
