class: GalaxyWorkflow
label: Top species
doc: This workflow sums the counts in a table of sightings to generate a ranked list of the most common species.
license: MIT
release: "0.1"
creator:
  - class: Organization
    name: The gxsmith project
tags:
  - ecology

inputs:
  Sighting table:
    type: data
    format: [tabular]
    doc: One header line, then site, species and count, separated by tabs.
  Number of species:
    type: int
    default: 3
    doc: How many species the short list holds.

outputs:
  Sighting count:
    outputSource: Count the sightings/out_file1
  Species totals:
    outputSource: Rank the species/Ranked totals
  Top species:
    outputSource: Keep the top species/out_file1

steps:
  Drop the header:
    tool_id: Remove beginning1
    tool_version: 1.0.0
    in:
      input: Sighting table
    state:
      num_lines: 1
    out:
      out_file1:
        hide: true

  # A count of 0 means that someone looked and saw none.
  Drop empty counts:
    tool_id: Filter1
    tool_version: 1.1.1
    in:
      input: Drop the header/out_file1
    state:
      cond: c3>0
      header_lines: 0
    out:
      out_file1:
        hide: true

  Count the sightings:
    tool_id: wc_gnu
    tool_version: 1.0.0
    in:
      input1: Drop empty counts/out_file1
    state:
      options: [lines]
      include_header: false
    out:
      out_file1:
        rename: Sighting count

  Rank the species:
    doc: Sums the counts of each species, and puts the largest total first.
    in:
      Sightings: Drop empty counts/out_file1
    run:
      class: GalaxyWorkflow
      label: Species ranking
      inputs:
        Sightings:
          type: data
          format: [tabular]
      outputs:
        Ranked totals:
          outputSource: Sort by total/out_file1
      steps:
        # Inside a subworkflow, Galaxy wants a value for every parameter, even null.
        Sum the counts:
          tool_id: Grouping1
          tool_version: 2.1.4
          in:
            input1: Sightings
          state:
            groupcol: "2"
            ignorecase: true # "Wren" and "wren" are one species
            ignorelines: null
            operations:
              - optype: sum
                opcol: "3"
                opround: "yes"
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
      input: Rank the species/Ranked totals
      lineNum: Number of species
    state:
      header: false
    out:
      out_file1:
        rename: Top species

comments:
  - type: frame
    title: Clean the table
    color: blue
    position: [260, 0]
    size: [780, 220]
    contains_steps:
      - Drop the header
      - Drop empty counts
      - Count the sightings

report:
  markdown: |
    # Top species

    The most common species, each with its total count:

    ```galaxy
    history_dataset_as_table(output="Top species")
    ```

    The start of the table that they come from:

    ```galaxy
    history_dataset_peek(input="Sighting table")
    ```
