"""The checks of `undervault check` that require the generator."""
