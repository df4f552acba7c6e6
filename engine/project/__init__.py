"""An open project: its files, its problems, its background jobs, and the session that panels share."""
