"""The interpreter: a life cycle written once, and a small kernel for each kind of node."""
