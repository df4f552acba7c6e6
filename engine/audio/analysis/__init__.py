"""Measurements of samples, given as 32-bit floats of shape (frames, channels)."""
