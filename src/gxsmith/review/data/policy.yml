# IWC's reviewer checklist in our own words. The item numbers are ours: upstream's boxes have none.
provenance:
  resource: workflow-pr-review-command
  repository: galaxyproject/iwc
  path: .claude/commands/review.md
  commit: fa25be50fb6157e505b330684b7dfd3c17e72eaf
  sha256: fc8b084d829491f31d3ec0ed026340f4deab164bd0165dd42d1eaf61de9f82d8

largest_file: 102400

profiles:
  iwc:
    title: IWC
    repository: galaxyproject/iwc
    organization: iwc-workflows
    formats: [ga]
    galaxy: "26.0"
    lint: true
  iwc-lab:
    title: IWC-Lab
    repository: galaxyproject/iwc-lab
    organization: iwc-lab-workflows
    formats: [ga, gxformat2]
    optional: [codeowners-entry]

items:
  1: [Dockstore, The folder has a .dockstore.yml]
  2: [Dockstore, Its authors are the workflow's creators]
  3: [Dockstore, Its paths lead to the workflow and its tests]
  4: [License and ownership, The license allows teaching and commercial use]
  5: [License and ownership, CODEOWNERS lists the folder]
  6: [Genericity, A lab can run it on its own data]
  7: [Genericity, "No sample, reference or dataset is built in"]
  8: [Genericity, It can be run without a tutorial]
  9: [Genericity, Settings that depend on the experiment are inputs]
  10: [Annotation, It gives the action and the product]
  11: [Annotation, It opens with "This workflow" and a verb]
  12: [Readable names, Input and output names read as plain words]
  13: [Readable names, So does the workflow's name]
  14: [Readable names, So does the label of every promoted output]
  15: [Readable names, Each output key in the tests is an output label]
  16: [Readable names, The tests follow renamed labels]
  17: [Folder and files, Names are lower case with dashes]
  18: [Folder and files, The folder's name suits a repository and a TRS id]
  19: [Grammar, Compound modifiers are singular]
  20: [README, It gives the purpose]
  21: [README, "It covers the inputs, their formats and the main parameters"]
  22: [README, It covers the outputs]
  23: [README, It links to tutorials or other material]
  24: [README, It sets the workflow apart from similar ones]
  25: [Changelog, A new entry says what changed]
  26: [Changelog, Its heading has the version and an ISO date]
  27: [Changelog, The version fits the change and equals the release]
  28: [Test data, Files over 100 KB come from Zenodo]
  29: [Test data, The tests' output keys equal the output labels]

# A person or an agent may answer these items when they are unverified. The others are matters of fact.
judgement: [4, 6, 7, 8, 9, 10, 11, 12, 13, 14, 19, 20, 21, 22, 23, 24, 25, 27]

# Galaxy imports these, but no server could install their tools.
required_warnings: [revision-empty]

# The errors of validation that fail the lint, the import or the tests.
# Others, such as a check that never runs, leave CI green.
errors_that_fail_ci: [
  assertion-argument, assertion-unknown, assertion-value, comment-invalid, cycle, default-invalid, doi-invalid,
  field-type, format-marker, id-spelling, input-collection-type, input-columns, input-setting, input-type,
  input-validator, label-repeated, malformed, pick-value, report-directive, revision-empty,
  revision-stale, source-spelling,
  source-unknown, subworkflow-connection, subworkflow-reference, test-data-missing, test-input-collection,
  test-input-file, test-input-kind, test-input-missing, test-input-value, test-malformed, test-output-shape,
  test-output-unknown, test-output-value, text-too-long, tool-mismatch, tool-missing, uuid-invalid, uuid-malformed,
  subworkflow-in-file, test-date-unquoted, version-unpublished,
]

# A finding is filed under the first of its check's items, and all of them need attention.
# Advice leaves an item's status as it is. A check that is fixed cannot be waived.
# With fails_ci, a required finding counts even if it was there before the change.
# A finding that follows another check's, at the same line, is left to that one.
# So is a finding that another explains, by quoting all that it quotes.
checks:
  file-broken: {severity: required, fixed: true, fails_ci: true}
  validation-result: {severity: required, fixed: true}
  test-result: {severity: required, fixed: true}
  ci-result: {severity: required, fixed: true}
  ci-dockstore: {severity: required, fails_ci: true, follows: [dockstore-authors, dockstore-paths]}
  ci-files: {severity: required, fails_ci: true}
  ci-release: {severity: required, fails_ci: true, follows: [changelog-heading]}
  ci-tests: {severity: required, fails_ci: true}
  ci-workflow: {severity: required, fails_ci: true}
  galaxy-release: {severity: required, fails_ci: true}
  tests-missing: {severity: required, fails_ci: true, explains: [dockstore-paths]}
  test-checks-nothing: {severity: required}
  test-coverage: {severity: optional, items: [29], advice: true}
  input-effect: {severity: required}
  step-unused: {severity: optional}
  tool-test-shed: {severity: required}
  descriptor-format: {severity: required}
  bump-lost-value: {severity: required}
  dockstore-missing: {severity: required, items: [1], fails_ci: true}
  dockstore-authors: {severity: required, items: [2]}
  orcid-invalid: {severity: required, items: [2]}
  orcid-key: {severity: required, items: [2]}
  orcid-missing: {severity: optional, items: [2], advice: true}
  dockstore-paths: {severity: required, items: [3], fails_ci: true}
  license-terms: {severity: required, items: [4]}
  codeowners-entry: {severity: required, items: [5]}
  inputs-missing: {severity: required, items: [6]}
  fixed-location: {severity: required, items: [7, 6]}
  fixed-reference: {severity: required, items: [7, 6, 9]}
  fixed-sample: {severity: required, items: [7, 6, 9]}
  tutorial-needed: {severity: optional, items: [8]}
  fixed-setting: {severity: optional, items: [9]}
  annotation-content: {severity: required, items: [10]}
  annotation-opening: {severity: optional, items: [11]}
  input-name: {severity: required, items: [12]}
  workflow-name: {severity: required, items: [13]}
  output-name: {severity: required, items: [14, 12]}
  test-output-key: {severity: required, items: [15, 29], fails_ci: true}
  label-typo: {severity: optional, items: [12], advice: true}
  test-input-key: {severity: required, items: [16], explains: [test-input-missing]}
  file-name: {severity: required, items: [17]}
  folder-name: {severity: required, items: [18, 17]}
  plural-modifier: {severity: optional, items: [19]}
  readme-missing: {severity: required, items: [20, 21, 22], fails_ci: true}
  readme-purpose: {severity: required, items: [20]}
  readme-inputs: {severity: required, items: [21]}
  readme-outputs: {severity: required, items: [22]}
  readme-stale: {severity: optional}
  readme-embedded: {severity: optional}
  readme-links: {severity: optional, items: [23]}
  readme-relatives: {severity: optional, items: [24]}
  changelog-missing: {severity: required, items: [25, 26], fails_ci: true}
  changelog-entry: {severity: required, items: [25]}
  changelog-interface: {severity: optional, items: [25]}
  changelog-heading: {severity: required, items: [26]}
  release-version: {severity: required, items: [27], fails_ci: true}
  version-step: {severity: required, items: [27], follows: [changelog-entry]}
  large-file: {severity: required, items: [28]}
  test-data-host: {severity: optional, items: [28]}
