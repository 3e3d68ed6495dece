"""Sprite and font pipeline: TOML sources, the built sheet and recolouring."""
