"""What the editor has open: files, selection, problems, and the models behind its panels."""
