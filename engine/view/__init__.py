"""The 3D view without a window: a camera, drawings as data, and the layers that make them."""
