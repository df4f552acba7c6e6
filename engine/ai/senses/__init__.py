"""Sight and hearing."""
