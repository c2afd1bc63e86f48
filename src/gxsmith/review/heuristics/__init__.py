"""Judgements of names, values and licences that the rules share."""
