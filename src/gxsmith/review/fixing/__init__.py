"""Apply the fixes that findings carry, in memory: for ``fix``, and for a review that has to try them first."""
