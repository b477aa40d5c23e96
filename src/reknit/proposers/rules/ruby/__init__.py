"""Ruby's rules, a file each. Support is set as for Python's.

Messages changed in Ruby 3.3 and 3.4, so a rule goes by the error's name and receiver where it can.
"""
