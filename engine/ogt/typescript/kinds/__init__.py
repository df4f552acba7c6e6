"""How each kind of declaration corresponds to its `.ogt`."""
