"""Frame buffer, input events, key bindings, settings and screen base classes."""
