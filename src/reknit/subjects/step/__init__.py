"""One failed call in a running program, as a Subject."""
