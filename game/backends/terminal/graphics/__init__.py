"""Draw the map and icons as images in a terminal, with sixel or the kitty graphics protocol."""
