# An invented run, for trying out gxsmith feedback.
run:
  pipeline: snakemake-to-galaxy
  run_slug: pond-survey
  status: complete
  phases:
    - {n: 1, kind: mold, skill: build-draft, status: done, feedback_checked: true}
    - {n: 2, kind: mold, skill: find-test-data, status: done, feedback_checked: true}
    - {n: 3, kind: mold, skill: run-tests, status: done}
entries:
  - id: checkpoint-rules-have-no-step
    raised_by: build-draft
    observed_in:
      mold: build-draft
      path: content/molds/build-draft/index.md
      revision: 3
      content_hash: c066ad025731540c7d50a29882e5b8d1cd77385c6f4ef477e2a8044c3a6b9d18
      foundry_head: 4be17c0
    subject:
      kind: mold
      label: build-draft
      locator: content/molds/build-draft/index.md
      content_hash: c066ad025731540c7d50a29882e5b8d1cd77385c6f4ef477e2a8044c3a6b9d18
    kind: gap
    severity: major
    what: The Mold does not say what step a checkpoint rule becomes.
    expected: Describe how a checkpoint rule maps to a collection output.
    evidence: The draft stopped at the binning rule; see /home/avery/runs/pond-survey/draft.log.
    status: open
    issue: null
  - id: checkpoint-mapping-unclear
    raised_by: find-test-data
    observed_in:
      mold: find-test-data
      path: content/molds/find-test-data/index.md
      revision: 3
      content_hash: 936344c3a7e0f0edd53a0596dcbe9e44a8d21d74fa954932bdfaace803b3aa52
      foundry_head: 4be17c0
    subject:
      kind: mold
      label: build-draft
      locator: content/molds/build-draft/index.md
      content_hash: c066ad025731540c7d50a29882e5b8d1cd77385c6f4ef477e2a8044c3a6b9d18
    kind: gap
    severity: minor
    what: A checkpoint rule was drafted as a step with one fixed output.
    expected: Say that a checkpoint rule maps to a collection output.
    evidence: The test needed three bins, and the draft had room for one.
    status: open
    issue: null
  - id: wrapper-searched-twice
    raised_by: build-draft
    observed_in:
      mold: build-draft
      path: content/molds/build-draft/index.md
      revision: 3
      content_hash: c066ad025731540c7d50a29882e5b8d1cd77385c6f4ef477e2a8044c3a6b9d18
      foundry_head: 4be17c0
    subject:
      kind: mold
      label: build-draft
      locator: content/molds/build-draft/index.md
      content_hash: c066ad025731540c7d50a29882e5b8d1cd77385c6f4ef477e2a8044c3a6b9d18
    kind: friction
    severity: minor
    what: The Tool Shed is searched again for a wrapper that already has a pin.
    expected: Reuse a recorded pin when two steps share a wrapper.
    evidence: Nine steps made nine searches for four wrappers.
    status: open
    issue: null
  - id: branch-addresses-move
    raised_by: find-test-data
    observed_in:
      mold: find-test-data
      path: content/molds/find-test-data/index.md
      revision: 3
      content_hash: 936344c3a7e0f0edd53a0596dcbe9e44a8d21d74fa954932bdfaace803b3aa52
      foundry_head: 4be17c0
    subject:
      kind: mold
      label: find-test-data
      locator: content/molds/find-test-data/index.md
      content_hash: 936344c3a7e0f0edd53a0596dcbe9e44a8d21d74fa954932bdfaace803b3aa52
    kind: defect
    severity: major
    what: Test data addresses name a branch, so their content can change.
    expected: Pin each test data address to a commit.
    evidence: One input changed between two runs of the test.
    status: open
    issue: null
  - id: timeout-flag-missing
    raised_by: find-test-data
    observed_in:
      mold: find-test-data
      path: content/molds/find-test-data/index.md
      revision: 3
      content_hash: 936344c3a7e0f0edd53a0596dcbe9e44a8d21d74fa954932bdfaace803b3aa52
      foundry_head: 4be17c0
    subject:
      kind: cli-command
      label: runner test
      locator: content/cli/runner/test.md
      content_hash: 58c30bc2663eb501f1632d5c734acc8f9baa38aba349ddd1fcc20ce08a7536da
    kind: gap
    severity: minor
    what: The page does not mention the timeout flag, and a slow job was killed.
    expected: Document the timeout flag and its default.
    evidence: The assembly job was killed after an hour.
    status: open
    issue: null
  - id: parallel-runs-share-a-port
    raised_by: find-test-data
    observed_in:
      mold: find-test-data
      path: content/molds/find-test-data/index.md
      revision: 3
      content_hash: 936344c3a7e0f0edd53a0596dcbe9e44a8d21d74fa954932bdfaace803b3aa52
      foundry_head: 4be17c0
    subject:
      kind: related-project
      label: planemo test
      locator: https://github.com/galaxyproject/planemo
    kind: friction
    severity: minor
    what: Two test runs that start together pick the same port.
    expected: Choose a free port. Meanwhile the harness should pass a port of its own to each run.
    evidence: The second Galaxy on http://node07.lab.example:9090 never started, and its log said that the address was in use.
    status: open
    issue: null
  - id: cohort-sheet-misread
    raised_by: build-draft
    observed_in:
      mold: build-draft
      path: content/molds/build-draft/index.md
      revision: 3
      content_hash: c066ad025731540c7d50a29882e5b8d1cd77385c6f4ef477e2a8044c3a6b9d18
      foundry_head: 4be17c0
    subject:
      kind: mold
      label: build-draft
      locator: content/molds/build-draft/index.md
      content_hash: c066ad025731540c7d50a29882e5b8d1cd77385c6f4ef477e2a8044c3a6b9d18
    kind: defect
    severity: major
    what: One row of a sample sheet was read as two samples.
    expected: Respect quoted commas in sample sheets.
    evidence: Patient PT-00417 in /scratch/avery/cohort.csv.
    status: open
    issue: null
