# A small workflow with each part that Galaxy's importer reads, as a base for damage.
class: GalaxyWorkflow
label: Every feature
doc: Joins tables.
license: MIT
release: "0.1"
uuid: 0b6c1c1e-52f3-4a61-9d0e-3f1f4e7a2b10
tags: [ecology]
creator:
  - {class: Organization, name: The gxsmith project, url: "https://example.org"}
  - {class: Person, name: Example Author, givenName: Example}
report: {markdown: "# Results"}
inputs:
  Table: {type: data, format: [tabular], optional: false, doc: Rows., position: {left: 0, top: 0}}
  Fallback:
    type: data
    default: {class: File, basename: rows.tsv, location: "https://example.org/rows.tsv"}
  Pairs: {type: collection, collection_type: "list:paired"}
  Record:
    type: collection
    collection_type: record
    fields: [{name: parent, type: File}]
  Sheet:
    type: collection
    collection_type: sample_sheet
    column_definitions:
      - {name: site, type: string, optional: false, default_value: north, restrictions: [north, south]}
      - name: replicate
        type: int
        optional: true
        validators: [{type: in_range, min: 1, max: 9}]
      - name: code
        type: string
        optional: true
        description: Two letters.
        validators: [{type: length, min: 2, max: 2}, {type: regex, expression: "[a-z]+"}]
  Rows: {type: int, default: 3, min: 1, max: 10}
  Share: {type: float, default: 0.5, min: 0}
  Name:
    type: text
    default: wren
    validators: [{type: regex, expression: "^[a-z]+$", message: Small letters only., negate: false}]
  Kind: {type: text, default: a, restrictions: [a, {value: b, label: Bee}]}
  Hint: {type: string, optional: true, suggestions: [x, z]}
  Go: {type: boolean, default: true}
outputs:
  Picked: {outputSource: Pick/output, doc: The result.}
  Kept: {outputSource: Inner/Kept}
steps:
  Head:
    tool_id: Show beginning1
    tool_version: 1.0.2
    uuid: 5d1f7a52-8a0c-4b7e-8f3a-6c2d9e0b1a34
    position: {left: 200, top: 0}
    when: $(inputs.when)
    state: {header: false, lineNum: {$link: Rows}}
    in: {input: Table, when: {source: Go}}
    out:
      out_file1: {hide: true, rename: First rows, change_datatype: tabular, add_tags: [a], remove_tags: [b]}
  Pick:
    type: pick_value
    state: {mode: first_non_null}
    in: {input_0: Head/out_file1, input_1: Table}
    out: [{id: output, rename: Picked rows}]
  Look:
    type: pause
    in: [{id: input, source: Pick/output}]
  Inner:
    when: $(inputs.when)
    in: {Source: Look/output, when: Go}
    run:
      class: GalaxyWorkflow
      label: Inner
      inputs:
        - {id: Source, type: data, format: [tabular]}
        - {id: Count, type: int, default: 2}
      outputs:
        - {id: Kept, outputSource: Cut/out_file1}
      steps:
        - id: Cut
          tool_id: toolshed.g2.bx.psu.edu/repos/iuc/cut/cut/1.0
          tool_version: "1.0"
          tool_shed_repository: {name: cut, owner: iuc, changeset_revision: 0123456789ab, tool_shed: toolshed.g2.bx.psu.edu}
          tool_state: {columns: c1}
          in: {input: Source, lines: {default: 2}}
          post_job_actions:
            EmailActionout_file1: {action_type: EmailAction, output_name: out_file1, action_arguments: {}}
comments:
  - {type: text, label: Note, text: Start here, text_size: 2, bold: true, position: [0, 0], size: [90, 40], color: blue}
  - {type: markdown, text: "*Rows*", position: [0, 50], size: [90, 40]}
  - {type: freehand, thickness: 2, line: [[0, 0], [5, 5]], position: [0, 100], size: [5, 5], color: none}
  - {type: frame, title: Choice, contains_steps: [Head, Pick], contains_comments: [Note], position: [0, 0], size: [500, 300]}
