class: GalaxyWorkflowDraft
label: Top species
doc: This workflow sums the counts in a table of sightings to generate a ranked list of the most common species.
license: MIT
release: '0.1'
creator:
  - class: Organization
    name: The gxsmith project
tags:
  - ecology
uuid: b82716b2-f1f0-420e-99f9-bfe5e7af6619
inputs:
  Sighting table:
    position:
      top: 60.0
      left: 0
    doc: One header line, then site, species and count, separated by tabs.
    optional: false
    format:
      - tabular
    type: data
  Number of species:
    position:
      top: 420.0
      left: 0
    doc: How many species the short list holds.
    default: 2
    optional: false
    type: int
outputs:
  Sighting count:
    outputSource: Count the sightings/out_file1
  Species totals:
    outputSource: Rank the species/Ranked totals
  Top species:
    outputSource: Keep the top species/out_file1
  Cleaned table:
    outputSource: Drop empty counts/out_file1
steps:
  Drop the header:
    id: Drop the header
    type: tool
    tool_id: Remove beginning1
    tool_version: 1.0.0
    position:
      top: 60.0
      left: 280
    tool_state:
      input:
        __class__: ConnectedValue
      num_lines: '1'
    uuid: d85ec998-546f-437e-8b64-d502a797b865
    in:
      input:
        source: Sighting table
    out:
      out_file1:
        hide: true
  Drop empty counts:
    id: Drop empty counts
    type: tool
    tool_id: Filter1
    tool_version: 1.1.1
    position:
      top: 60.0
      left: 550
    tool_state:
      cond: c3>0
      header_lines: '0'
      input:
        __class__: ConnectedValue
    uuid: 5ae90956-1efc-4440-919c-2996d38255c0
    in:
      input:
        source: Drop the header/out_file1
    out:
      out_file1: {}
  Count the sightings:
    id: Count the sightings
    type: tool
    tool_id: wc_gnu
    tool_version: 1.0.0
    position:
      top: 60.0
      left: 820
    tool_state:
      include_header: false
      input1:
        __class__: ConnectedValue
      options:
        - lines
    uuid: c7126d76-006a-46fb-b78d-d8cba9c870c2
    in:
      input1:
        source: Drop empty counts/out_file1
    out:
      out_file1:
        rename: Sighting count
  Rank the species:
    id: Rank the species
    doc: Sums the counts of each species, and puts the largest total first.
    type: tool
    position:
      top: 260.0
      left: 820
    uuid: b817691a-7ffa-48fc-bbf8-682ac9f8ac12
    in:
      Sightings:
        source: Drop empty counts/out_file1
    out:
      Ranked totals: {}
    run:
      class: GalaxyWorkflow
      label: Species ranking
      uuid: 63255d3a-82e4-451a-95d8-c71cfc1bf203
      inputs:
        Sightings:
          position:
            top: 0
            left: 0
          optional: false
          format:
            - tabular
          type: data
      outputs:
        Ranked totals:
          outputSource: Sort by total/out_file1
      steps:
        Sum the counts:
          id: Sum the counts
          type: tool
          tool_id: Grouping1
          tool_version: 2.1.4
          position:
            top: 0
            left: 280
          tool_state:
            groupcol: '2'
            ignorecase: true
            ignorelines: null
            input1:
              __class__: ConnectedValue
            operations:
              - __index__: 0
                optype: sum
                opcol: '3'
                opround: 'yes'
                opdefault: null
          uuid: 230e3dde-8608-4a32-ad0a-abece9673edb
          in:
            input1:
              source: Sightings
          out:
            out_file1:
              hide: true
        Sort by total:
          id: Sort by total
          type: tool
          tool_id: sort1
          tool_version: 1.2.0
          position:
            top: 0
            left: 560
          tool_state:
            column: '2'
            column_set: []
            header_lines: '0'
            input:
              __class__: ConnectedValue
            order: DESC
            style: num
          uuid: 1c1d76e9-c259-4d54-b411-5746ba26f7d4
          in:
            input:
              source: Sum the counts/out_file1
          out:
            out_file1:
              rename: Species totals
  Keep the top species:
    id: Keep the top species
    type: tool
    tool_id: Show beginning1
    tool_version: 1.0.2
    position:
      top: 360.0
      left: 1100
    tool_state:
      header: false
      input:
        __class__: ConnectedValue
      lineNum:
        __class__: ConnectedValue
    uuid: 78a22b83-3c9b-4d08-a5e0-d278bee0acb6
    in:
      input:
        source: Rank the species/Ranked totals
      lineNum:
        source: Number of species
    out:
      out_file1:
        rename: Top species
comments:
  - position:
      - 260.0
      - 0.0
    size:
      - 780.0
      - 220.0
    color: blue
    type: frame
    title: Clean the table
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
