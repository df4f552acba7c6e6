"""The 3D view that all workspaces share, and the ground that it shows."""
