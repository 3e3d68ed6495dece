"""Builder state and helpers shared by all generation stages."""
