changeset: 1
title: An edit whose author did not see what it does to the outputs
edits:
  - {kind: change-parameter, step: [Rank the species, Sort by total], parameter: order, value: ASC}
