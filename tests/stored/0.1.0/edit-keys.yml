add-comment: [kind, intent, acceptance, changes, expect, resolves, text, steps, style, type, within]
set-comment: [kind, intent, acceptance, changes, expect, resolves, text, steps, style, comment]
remove-comment: [kind, intent, acceptance, changes, expect, resolves, comment]
add-subworkflow: [kind, intent, acceptance, changes, expect, resolves, label, annotation, in, when, within, uuid, workflow,
  file]
add-step: [kind, intent, acceptance, changes, expect, resolves, label, annotation, in, when, within, uuid, tool, version,
  state, pin, type]
remove-step: [kind, intent, acceptance, changes, expect, resolves, step]
add-input: [kind, intent, acceptance, changes, expect, resolves, type, collection_type, optional, format, default, multiple,
  restrictions, restrictOnConnections, suggestions, validators, tag, fields, column_definitions, test_data, label, annotation,
  within, uuid]
set-input: [kind, intent, acceptance, changes, expect, resolves, type, collection_type, optional, format, default, multiple,
  restrictions, restrictOnConnections, suggestions, validators, tag, fields, column_definitions, test_data, input]
extract-input: [kind, intent, acceptance, changes, expect, resolves, type, collection_type, optional, format, default,
  multiple, restrictions, restrictOnConnections, suggestions, validators, tag, fields, column_definitions, test_data,
  step, parameter, label, annotation]
remove-input: [kind, intent, acceptance, changes, expect, resolves, input]
relabel: [kind, intent, acceptance, changes, expect, resolves, step, input, output, name, to]
annotate: [kind, intent, acceptance, changes, expect, resolves, step, input, output, name, to]
set-metadata: [kind, intent, acceptance, changes, expect, resolves, field, value, within]
expose-output: [kind, intent, acceptance, changes, expect, resolves, step, input, port, label, annotation]
add-output: [kind, intent, acceptance, changes, expect, resolves, step, input, port, label, annotation]
remove-output: [kind, intent, acceptance, changes, expect, resolves, output]
set-action: [kind, intent, acceptance, changes, expect, resolves, step, port, action, value]
change-parameter: [kind, intent, acceptance, changes, expect, resolves, step, input, parameter, value, unset]
replace-tool: [kind, intent, acceptance, changes, expect, resolves, step, tool, version, state, drop, ports, outputs,
  pin]
rewire: [kind, intent, acceptance, changes, expect, resolves, step, port, output, source]
set-when: [kind, intent, acceptance, changes, expect, resolves, step, when, source]
