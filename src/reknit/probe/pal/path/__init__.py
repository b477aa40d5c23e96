"""This folder goes on PYTHONPATH, for a Python in which Reknit is not installed."""
