"""What exists only for the Galaxy Workflow Foundry: its files, Markdown change-sets and stages."""
