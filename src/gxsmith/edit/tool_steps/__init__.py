"""Give a step a tool: plan it, and resolve the plan with a tool definition."""
