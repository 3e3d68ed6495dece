"""Entity-component-system state: components, events, the `World` and the run state."""
