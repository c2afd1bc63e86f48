"""Change-sets, and the engine that makes their edits in either format."""
