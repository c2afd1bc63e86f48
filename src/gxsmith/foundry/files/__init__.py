"""The files that gxsmith shares with the Galaxy Workflow Foundry, as typed records."""
