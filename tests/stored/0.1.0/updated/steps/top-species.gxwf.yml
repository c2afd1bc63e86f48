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
  Stop words:
    type: data
    optional: true
    format:
      - tabular
  Count them:
    type: boolean
    default: true

outputs:
  Sighting count:
    outputSource: Count the sightings/out_file1
  Top species:
    outputSource: Keep the top species/out_file1
  Long lines:
    outputSource: Sieve/kept
  Top names:
    outputSource: Take the names/Names

steps:
  Drop the header:
    tool_id: Show tail1
    tool_version: 1.0.1
    in:
      input: Sighting table
    state:
      lineNum: "10"
      header: false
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
    when: $(inputs.when)
    in:
      input1: Drop empty counts/out_file1
      when: Count them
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
    state:
      header: false
      lineNum: 3
    out:
      out_file1:
        rename: Top species

  Sieve:
    tool_id: sieve_moved
    tool_version: "1.0"
    in:
      input: Drop the header/out_file1
      stop_words: Stop words
    out:
      kept: {}
    state:
      min_length: 4
      mode: keep
      pattern: .

  Take the names:
    in:
      Totals: Keep the top species/out_file1
    run:
      class: GalaxyWorkflow
      label: Names
      inputs:
        Totals: data
      outputs:
        Names:
          outputSource: First column/out_file1
      steps:
        First column:
          tool_id: Cut1
          tool_version: 1.0.2
          in:
            input: Totals
          state:
            columnList: c1
            delimiter: T

comments: []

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
