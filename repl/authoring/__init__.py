"""What the commands for writing rulebooks share."""
