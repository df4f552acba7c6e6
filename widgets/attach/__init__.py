"""The link to a running game."""
