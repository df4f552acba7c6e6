"""The navmesh as agents use it: tables, queries and obstacles."""
