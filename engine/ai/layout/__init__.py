"""Where the cards and edges of a behaviour go: plain geometry, for any front end to draw."""
