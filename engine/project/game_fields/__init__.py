"""The game's own components and resources, read from its TypeScript, which is never run."""
