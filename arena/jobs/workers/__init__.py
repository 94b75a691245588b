"""Sharing a job's batches among local processes or a Dask cluster."""
