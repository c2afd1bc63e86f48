plan_version: '1'
source:
  kind: galaxy
  name: Top species
  derived_from: test-evidence
  notes: 'The tests in top-species-tests.yml, carried through 2 edits of shorter-list.yml. Cases: 0 test-evidence, 1 mixed, 0 intent. Assertions: 6 test-evidence, 1 intent.'
workflow:
  title: Top species
  label_source: draft
  notes: A resolved label is one that the workflow had. An assumed one comes with the change-set.
test_cases:
  - id: test-1
    doc: Ten sightings of seven species, with the default length of the short list
    derived_from: mixed
    provenance: Test 1 in top-species-tests.yml
    job_inputs:
      - workflow_label: Sighting table
        label_status: resolved
        description: A dataset. One header line, then site, species and count, separated by tabs.
        collection_shape: null
        datatype: tabular
        fixture:
          storage: in-repo
          location: test-data/sightings.tsv
          checksum: null
          provenance: 'Carried forward from test 1 in top-species-tests.yml: test-data/sightings.tsv, filetype "tabular"'
    expected_outputs:
      - workflow_label: Sighting count
        label_status: resolved
        description: Checked by the existing test.
        output_kind: dataset
        collection_shape: null
        assertion_intent:
          - family: has_line
            intent: 'Carried forward: has_line (line "8").'
            expected_value: '8'
            tolerance: null
            element_identifier: null
            evidence: test-evidence
            confidence: high
      - workflow_label: Species totals
        label_status: resolved
        description: Checked by the existing test.
        output_kind: dataset
        collection_shape: null
        assertion_intent:
          - family: has_n_lines
            intent: 'Carried forward: has_n_lines (n 6).'
            expected_value: 6
            tolerance: null
            element_identifier: null
            evidence: test-evidence
            confidence: high
          - family: has_n_columns
            intent: 'Carried forward: has_n_columns (n 2).'
            expected_value: 2
            tolerance: null
            element_identifier: null
            evidence: test-evidence
            confidence: high
          - family: not_has_text
            intent: 'Carried forward: not_has_text (text "kestrel").'
            expected_value: kestrel
            tolerance: null
            element_identifier: null
            evidence: test-evidence
            confidence: high
      - workflow_label: Top species
        label_status: resolved
        description: Checked by the existing test.
        output_kind: dataset
        collection_shape: null
        assertion_intent:
          - family: has_n_lines
            intent: 'Pinned by edit 1 (change-parameter): has_n_lines (n 2). It was has_n_lines (n 3).'
            expected_value: 2
            tolerance: null
            element_identifier: null
            evidence: test-evidence
            confidence: high
          - family: has_line
            intent: "Carried forward: has_line (line \"mallard\t14\")."
            expected_value: "mallard\t14"
            tolerance: null
            element_identifier: null
            evidence: test-evidence
            confidence: high
      - workflow_label: Cleaned table
        label_status: assumed
        description: First checked for edit 2 (expose-output).
        output_kind: dataset
        collection_shape: null
        assertion_intent:
          - family: has_size
            intent: The output stays as it was measured in a passing run.
            expected_value: 113
            tolerance:
              kind: delta
              magnitude: 11
              rationale: Sizes vary a little.
            element_identifier: null
            evidence: fixture-derived
            confidence: medium
          - family: has_n_lines
            intent: The output stays as it was measured in a passing run.
            expected_value: 8
            tolerance: null
            element_identifier: null
            evidence: fixture-derived
            confidence: medium
          - family: has_n_columns
            intent: The output stays as it was measured in a passing run.
            expected_value: 3
            tolerance: null
            element_identifier: null
            evidence: fixture-derived
            confidence: medium
unresolved:
  - kind: assertion
    description: '"Top species" is downstream of edit 1 (change-parameter); its assertions in test 1 (has_line) are kept, and are at risk'
    blocking: false
    suggested_resolution: Run gxsmith test. If the output is meant to change, say so under `changes` or `expect` on the edit.
  - kind: assertion
    description: no value is known for "Cleaned table" in test 1, so its presence check is weak
    blocking: false
    suggested_resolution: Pin a value under `expect` on the edit, or measure one with gxsmith test --record.
omissions:
  - target: Top species
    reason: has_n_lines (n 3) in test 1 is updated to has_n_lines (n 2), which edit 1 (change-parameter) pins
    category: other
warnings: []
