"""Reknit's end of the debugger: a replay that stops, and a model that looks around in it."""
