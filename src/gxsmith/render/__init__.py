"""Results as text, Markdown, JSON, SARIF and HTML."""
