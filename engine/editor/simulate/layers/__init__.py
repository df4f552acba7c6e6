"""What the debugger draws in the 3D view, and what the mouse and keys do there."""
