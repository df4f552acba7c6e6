"""Origin's TypeScript declarations as documents. They are parsed, and never run."""

COMPUTED = "computed"
"""The code of the warning, and the key of an entry that stands for a node which cannot be shown."""
