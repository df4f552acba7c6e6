"""Moving files and projects from one generation of Origin to another."""
