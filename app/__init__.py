"""The command line and the window that holds the widgets."""

VERSION = "0.1.0"
