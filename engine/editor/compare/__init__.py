"""Comparing the run with a baseline: a pinned run, or the files of the last commit."""
