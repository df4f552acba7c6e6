"""Editing a stage, from whichever workspace shows it."""
