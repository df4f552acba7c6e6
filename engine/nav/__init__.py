"""Navmeshes, grids, flow fields, and the agents that walk them."""
