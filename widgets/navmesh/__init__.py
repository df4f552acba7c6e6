"""The panels of the navmesh workbench."""
