"""Plots with axes, drawn by pyqtgraph. It is slow to import, so a panel imports these when it is made."""
