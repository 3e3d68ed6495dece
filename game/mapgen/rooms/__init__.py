"""Generation of room interiors."""
