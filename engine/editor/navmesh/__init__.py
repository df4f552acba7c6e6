"""The level and its navmesh or grid, as the editor shows, tests and changes them."""
