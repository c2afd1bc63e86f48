"""Review, change and test Galaxy workflows."""
