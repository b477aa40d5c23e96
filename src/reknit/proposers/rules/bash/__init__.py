"""Bash's rules, a file each. Support is set as for Python's.

One run takes one path through a script, so a rule mends every place that has the same fault.
"""
