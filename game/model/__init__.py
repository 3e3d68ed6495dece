"""Plain data shared by map generation and the ECS: floors, terrain, items and commands."""
