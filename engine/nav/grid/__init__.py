"""Paths and flow fields on a grid of costs."""
