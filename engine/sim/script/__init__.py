"""Command scripts: their actions, their syntax, and running them."""
