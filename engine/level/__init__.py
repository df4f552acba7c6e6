"""Level files as triangles and grids, and rays against them."""
