"""User interface: screens that draw into a `Frame`. They read the `World` and never mutate it."""
