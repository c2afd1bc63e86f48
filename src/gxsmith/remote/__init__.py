"""Clients for what lies outside the process: the Tool Shed, Galaxy, GitHub, git and Planemo."""
