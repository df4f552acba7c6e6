"""The walk check: where agents stick on a mesh, why, and what frees them."""
