"""The 3D view that every workspace shares."""
