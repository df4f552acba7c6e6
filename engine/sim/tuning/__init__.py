"""Playing a stage at other values of its numbers: sweeps, solving for a rate, and ranking."""
