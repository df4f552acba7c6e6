"""The ground as layers of the 3D view."""
