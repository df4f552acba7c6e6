"""In a rule, these stand in for the index of an entity. They are apart so that kernels can import them."""

SELF = -2
TARGET = -3
