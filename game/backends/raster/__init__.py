"""Software rendering of frames to pixel arrays, without SDL."""
