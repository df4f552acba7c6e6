"""The mixing desk and the other sound panels."""
