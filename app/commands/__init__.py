"""The sub-commands of `playbench`, one to a module."""
