"""The panels of a run: its transport, timeline, breakpoints, console and playtests."""
