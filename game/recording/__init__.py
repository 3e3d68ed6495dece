"""What the player saw after each command, in a form independent of rules and content."""
