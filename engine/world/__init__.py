"""Entities, components, resources and the clock, as plain arrays."""
