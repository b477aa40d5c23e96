"""Runs inside the user's Python, 3.9 or later: standard library only."""
