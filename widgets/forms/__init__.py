"""Forms made from field declarations, and the panel that shows the selection's."""
