"""The command line and the window that holds the widgets."""
