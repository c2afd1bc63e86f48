"""The rules that Galaxy, Planemo and the Foundry set."""
