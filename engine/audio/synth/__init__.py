"""Procedural sounds: the `type sfx` file, its presets, and their samples."""
