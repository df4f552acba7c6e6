"""The behaviour editor without its widgets: the open file, its cards, and what the agent is thinking."""
