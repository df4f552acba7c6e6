"""Running a stage beside a recording of the game."""
