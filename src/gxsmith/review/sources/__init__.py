"""Gather a review's evidence from a folder, a pull request or a Foundry run."""
