"""Rules for Go, a file each. Support is set as in Python's: see `rules/python`.

A program that does not compile has shown nothing, and most ways to make it compile also let it
run. So here a trial filters little, and a reading of 0.5 or more must rest on the source.
"""
