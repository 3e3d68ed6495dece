"""The SDL backend: frames are composited in numpy, and SDL scales and presents them."""
