"""The live link to a running Origin game, through its probe."""
