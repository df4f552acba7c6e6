"""The behaviour graph, and the panels and inspector pages around it."""
