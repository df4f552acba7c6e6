"""Rays against triangles, blocked cells and colliders: for sight, sound, avoidance and picking."""
