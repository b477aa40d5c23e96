"""Frozen, typed records with no I/O. A healthy run imports only `job`."""
