"""Build the Foundry's test plan."""
