# Every staged file is handed over, since a README or test data belongs to a workflow too.
- id: gxsmith-validate
  name: Validate Galaxy workflows
  description: Finds errors in the workflows, and their tests, whose folders have staged changes.
  entry: gxsmith hook validate
  language: python
  require_serial: true

- id: gxsmith-review
  name: Review Galaxy workflows
  description: Goes through IWC's checklist for the workflows whose folders have staged changes.
  entry: gxsmith hook review
  language: python
  require_serial: true
