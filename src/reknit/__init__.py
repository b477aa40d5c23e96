"""Reknit, a self-healing program runner."""
