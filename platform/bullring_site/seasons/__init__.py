"""A season's course: its deadline, its finals, and its end."""
