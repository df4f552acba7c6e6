"""What panels read: frames, and the sources of them. Only `capture` needs a simulation."""
