changeset: 1
title: Tools by the names that Galaxy shows, with ports that only their definitions tell
edits:
  - {kind: add-step, label: Keep the last, tool: Select last, in: {TODO_table: Keep the top species/out_file1}}
  - {kind: change-parameter, step: Keep the last, parameter: lineNum, value: 1}
  - kind: add-step
    label: Join the lists
    tool: Concatenate multiple datasets or collections
    in: {TODO_first: Keep the last}
  - {kind: rewire, step: Join the lists, port: queries_0|input2, source: Keep the top species/out_file1}
  - {kind: set-action, step: Join the lists, action: rename, value: Short list}
  - kind: add-output
    step: Join the lists
    label: Short list
    expect: [{output: Short list, that: has_n_lines, n: 4}]
