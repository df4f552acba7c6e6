"""Origin's traps, noticed as they happen. Nothing here changes the world."""
