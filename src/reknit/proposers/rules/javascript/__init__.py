"""Rules for JavaScript and TypeScript, a file each. Support is as for Python's rules.

A crash in JavaScript is seldom where its cause is: a bad value travels until something uses it. So
most rules start from `Fault.trail`, and edit the place where the value was made.
"""
