"""Views of the project as a whole: its files, its problems and its background work."""
