"""Procedural sounds: the `type sfx` file, its layers and presets, and their samples. It has no kernels."""
