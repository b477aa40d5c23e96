"""Whether a patch is a repair."""
