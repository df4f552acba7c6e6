"""Warnings about behaviours that load but do not do what they seem to."""
