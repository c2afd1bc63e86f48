"""The Foundry's stages that change a workflow: apply, and the work on a draft."""
