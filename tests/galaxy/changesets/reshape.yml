changeset: 1
title: New names, one step fewer, and other settings
edits:
  - {kind: relabel, input: Sighting table, to: Field notes}
  - {kind: relabel, output: Top species, to: Short list}
  - {kind: relabel, step: Drop the header, to: Cut the header}
  - {kind: relabel, input: [Rank the species, Sightings], to: Rows to rank}
  - {kind: relabel, output: [Rank the species, Ranked totals], to: Totals in order}
  - {kind: annotate, step: Cut the header, to: The header is one line.}
  - {kind: set-metadata, field: license, value: Apache-2.0}
  - {kind: set-comment, comment: Clean the table, text: Tidy the table}
  - {kind: add-comment, text: Counts of 0 are dropped.}
  - {kind: remove-step, step: Count the sightings}
  - {kind: expose-output, step: Cut the header, port: out_file1, label: Table body}
  - {kind: set-action, step: Keep the top species, port: out_file1, action: rename, value: The short list}
  - kind: change-parameter
    input: Number of species
    value: 2
    expect: [{output: Short list, that: has_n_lines, n: 2}]
  - kind: change-parameter
    step: [Rank the species, Sum the counts]
    parameter: operations_0|optype
    value: max
    expect:
      - {output: Species totals, that: has_line, line: "wren\t6"}
      - {output: Short list, that: has_line, line: "coot\t7"}
      - {output: Short list, that: has_line, line: "mallard\t14", negate: true}
  - {kind: extract-input, step: Drop empty counts, parameter: cond, label: Rows to keep, test_data: c3>1,
     expect: [{output: Species totals, that: has_n_lines, n: 5}]}
