"""One Language each."""
