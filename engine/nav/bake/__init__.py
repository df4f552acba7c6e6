"""The bake: triangles to navmesh tiles, and explanations of what it left out."""
