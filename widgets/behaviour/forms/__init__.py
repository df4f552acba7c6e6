"""Forms for the selected node, state or transition, and for the keys and routes."""
