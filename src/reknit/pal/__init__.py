"""`reknit pal`: run a program that stops to ask for help."""
