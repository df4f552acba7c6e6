"""A stage in forms and lists: entities, rules, expectations, breakpoints and the console."""
