changeset: 1
title: Remove a step from the middle of the subworkflow
edits:
  - {kind: rewire, step: [Rank the species, Sort by total], port: input, source: Sightings}
  - kind: remove-step
    step: [Rank the species, Sum the counts]
    changes: [Species totals]
    expect:
      - {output: Species totals, that: has_n_columns, n: 3}
      - {output: Top species, that: has_line, line: "mallard\t14", negate: true}
      - {output: Top species, that: has_line, line: "pond\tmallard\t12"}
  - {kind: change-parameter, step: [Rank the species, Sort by total], parameter: column, value: "3"}
