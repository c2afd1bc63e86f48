"""Check an observation against the Foundry's current source."""
