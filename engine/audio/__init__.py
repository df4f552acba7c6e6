"""Clips, voices, buses, presets and the sound device."""
