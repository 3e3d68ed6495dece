"""ECS processors and event handlers, one module for each feature."""
