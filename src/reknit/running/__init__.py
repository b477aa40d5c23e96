"""A real run: the process, its signals and its standard streams."""
