"""Playbench's engine. It needs no window, so scripts can use it."""
