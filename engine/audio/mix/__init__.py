"""The `type mix` file: what it describes, how it is read, and what it becomes in the game."""
