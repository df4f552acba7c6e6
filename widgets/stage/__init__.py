"""A stage in forms and lists: its entities, rules, steps and expectations."""
