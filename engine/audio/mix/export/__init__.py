"""A mix in the records of an Origin game: what they can hold, the entities, and the code that drives them."""
