"""Starts Playbench from a checkout or a bundle."""

from app.cli import main

if __name__ == "__main__":
    main()
