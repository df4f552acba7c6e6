"""NavAgents: planning, following a path, steering and moving."""
