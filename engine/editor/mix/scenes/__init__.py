"""Between a mix and the game's scenes: exporting one, updating it, and reading a mix out of one."""
