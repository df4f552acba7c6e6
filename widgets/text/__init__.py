"""The text of any `.ogt` file, in step with the other editors."""
