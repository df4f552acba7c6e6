"""The walk check in the window: running it, replaying what it found, and applying its remedies."""
