"""`reknit batch`: many jobs, on the local cores or on a Dask cluster."""
