"""glTF 2.0 as exporters write it: static triangles, skinned poses, and a small writer."""
