"""Validation: what is wrong with a workflow, its tests or a draft, with a check id and a place."""
