"""The running game, as the window shows and drives it."""
