"""Running and debugging a stage: the transport, the playtests, and what the panels show of a run."""
