"""Origin's TypeScript declarations as documents. They are parsed, and never run."""
