"""What ground draws in the 3D view, and the tools that it offers there."""
