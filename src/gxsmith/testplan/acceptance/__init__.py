"""Read what an edit's acceptance note says about outputs and their assertions."""
