"""A test command as a Subject. `command` is all that a passing run imports."""
