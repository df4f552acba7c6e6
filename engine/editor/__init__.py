"""The models behind the window: one package for each kind of document. None of it needs Qt."""
