"""The game loop: executes a command and returns the resulting events."""

# Imported here, before the engine's deep import chain needs them. CPython maps and unmaps memory
# for every call that crosses a 16 kB chunk of its stack, which cost numpy's import up to 35 ms.
import numpy  # noqa: F401
import tcod.path  # noqa: F401
