"""Tile maps from Origin, Tiled and LDtk, down to their collision grids."""
