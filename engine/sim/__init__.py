"""Stages, the tick, history, command scripts and playtests."""
