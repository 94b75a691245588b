"""The calculators that users call directly: equity, ICM and push/fold."""
