"""Conditions and rules as tables, and the kernels that follow them between ticks."""
