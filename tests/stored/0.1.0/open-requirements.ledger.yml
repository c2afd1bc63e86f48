entries:
  - id: change-parameter-no-such-step-cond-ac4a30
    status: open
    raised_by: apply-galaxy-workflow-changeset
    kind: gap
    blocking: true
    step: No such step
    unmet: 'Edit 2 (change-parameter: step "No such step", parameter "cond") was not applied: no step is labelled "No such step".'
    missing: the labels are "Sighting table", "Number of species", "Drop the header", "Drop empty counts", "Count the sightings", "Rank the species", "Keep the top species"
