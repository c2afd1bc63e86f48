changeset: 1
title: New names, settings and notes
edits:
  - {kind: relabel, input: Sighting table, to: Field notes, intent: It is what the surveyors call it.}
  - {kind: relabel, output: Top species, to: Short list, acceptance: The tests use the new label.}
  - {kind: relabel, step: {tool: Remove beginning1}, to: Cut the header}
  - {kind: relabel, input: [Rank the species, Sightings], to: Rows to rank}
  - {kind: relabel, output: [Rank the species, Ranked totals], to: Totals in order}
  - {kind: annotate, step: {index: 2}, to: The header is one line.}
  - {kind: annotate, to: This workflow sums sightings to generate a short list of species.}
  - {kind: set-metadata, field: license, value: Apache-2.0}
  - {kind: set-metadata, field: tags, value: [ecology, birds]}
  - {kind: set-comment, comment: Clean the table, text: Tidy the table}
  - {kind: add-comment, text: Counts of 0 are dropped.}
  - {kind: remove-step, step: Count the sightings, intent: Nobody reads the count.}
  - {kind: expose-output, step: Cut the header, port: out_file1, label: Table body}
  - {kind: set-action, step: Keep the top species, port: out_file1, action: rename, value: The short list}
  - kind: change-parameter
    input: Number of species
    value: 2
    expect: [{output: Short list, that: has_n_lines, n: 2}]
  - kind: change-parameter
    step: [Rank the species, Sum the counts]
    parameter: operations_0|opround
    value: no
    changes: [Species totals]
  - {kind: extract-input, step: Drop empty counts, parameter: cond, label: Rows to keep, test_data: c3>0}
