"""Behaviour trees, state machines and perception."""
