"""The `type stage` file. Nothing here loads a kernel."""
