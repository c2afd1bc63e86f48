changeset: 1
edits:
  - kind: remove-output
    output: Species totals
  - kind: remove-input
    input: Number of species
  - kind: replace-tool
    step: Drop the header
    pin:
      id: Show tail1
      version: 1.0.1
      name: Show tail1
      state:
        lineNum: '10'
        header: false
      outputs:
        out_file1: input
  - kind: add-input
    type: data
    optional: true
    format:
      - tabular
    label: Stop words
    uuid: 92ffee0f-7b8c-463d-bd08-8d8708cdd64b
  - kind: add-input
    type: boolean
    default: true
    label: Count them
    uuid: a5ec506a-3dd2-4269-bb16-aad37a700e92
  - kind: add-step
    label: Sieve
    in:
      input:
        step: Drop the header
        port: out_file1
      stop_words:
        input: Stop words
    uuid: 2b1358bf-d497-4d09-a300-3551ab1dd90f
    pin:
      id: sieve_moved
      version: '1.0'
      name: Sieve moved
      state:
        input:
          __class__: ConnectedValue
        min_length: '4'
        mode: keep
        pattern: .
        stop_words:
          __class__: ConnectedValue
        __page__: null
        __rerun_remap_job_id__: null
      outputs:
        kept: txt
  - kind: add-subworkflow
    label: Take the names
    in:
      Totals:
        step: Keep the top species
        port: out_file1
    uuid: 0e167b2e-0e3b-4515-8b6b-423252418974
    workflow:
      a_galaxy_workflow: 'true'
      annotation: ''
      comments: []
      format-version: '0.1'
      name: Names
      steps:
        '0':
          annotation: ''
          content_id: null
          errors: null
          id: 0
          input_connections: {}
          inputs:
            - description: ''
              name: Totals
          label: Totals
          name: Input dataset
          outputs: []
          position:
            left: 0
            top: 0
          tool_id: null
          tool_state: '{"optional": false, "tag": null}'
          tool_version: null
          type: data_input
          uuid: null
          when: null
          workflow_outputs: []
        '1':
          annotation: ''
          content_id: Cut1
          errors: null
          id: 1
          input_connections:
            input:
              id: 0
              output_name: output
          inputs: []
          label: First column
          name: Cut1
          outputs: []
          position:
            left: 280
            top: 0
          post_job_actions: {}
          tool_id: Cut1
          tool_state: '{"columnList": "c1", "delimiter": "T"}'
          tool_version: 1.0.2
          type: tool
          uuid: null
          when: null
          workflow_outputs:
            - label: Names
              output_name: out_file1
      tags: []
  - kind: set-when
    step: Count the sightings
    when: $(inputs.when)
  - kind: rewire
    step: Count the sightings
    port: when
    source:
      input: Count them
  - kind: rewire
    step: Keep the top species
    port: lineNum
    source: null
  - kind: change-parameter
    step: Keep the top species
    parameter: lineNum
    value: 3
  - kind: expose-output
    step: Sieve
    port: kept
    label: Long lines
  - kind: expose-output
    step: Take the names
    port: Names
    label: Top names
  - kind: remove-comment
    comment:
      index: 0
