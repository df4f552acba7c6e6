"""The running simulation, as every live panel reads it."""
