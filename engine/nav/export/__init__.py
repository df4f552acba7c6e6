"""The navmesh in the formats of other engines."""
