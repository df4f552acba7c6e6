"""The past and the future of a run."""
