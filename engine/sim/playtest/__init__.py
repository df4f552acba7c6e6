"""Running a stage against its expectations."""
