"""Game-independent utilities: geometry, RNG streams, pathfinding and file access."""
