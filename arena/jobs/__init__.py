"""Playing many tournaments: a job's lifecycle, its workers and its result folder."""
