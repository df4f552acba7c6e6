"""What is made to show a colleague: recordings of runs, and pages and tables of results."""
