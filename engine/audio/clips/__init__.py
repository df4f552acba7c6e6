"""Sound files, their import settings, and their samples."""
